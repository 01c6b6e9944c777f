"""Uses a tool that it has no habit for, if the description fits what is asked."""

import re

from resolver.agentic import ToolCall, tool_call
from resolver.models.practice.case import Case
from resolver.models.practice.items import items_of, stems
from resolver.models.practice.patterns import any_of
from resolver.models.practice.questions import FILLER, asked, topic_of
from resolver.models.practice.reading import ORDER_ID, meaningful_words, plain
from resolver.models.practice.toolbox import Need, pick_tool
from resolver.models.practice.view import Record, View
from resolver.models.practice.vocabulary import Problem

# So many descriptions have these words that they show nothing.
COMMON = any_of("""
    get, say, check, look, read, list, search, find, show, give, whether, item, thing
    customer, account, shop, policy, record, parcel, payment, charged?, paid, return
    status, date, detail, each, this, still, nothing, change, first, best, ticket, now
""")
CHANGES = any_of("""
    make, create, add, send, issue, refund, reship, cancel, delete, remove, update
    change, set, mark, write, save, close, pay
""")


def tool_for(case: Case, view: View) -> Record | None:
    """The tool whose description shares most words with what the customer asks."""
    if case.problem in (Problem.PERSON, Problem.THANKS):
        return None
    known = [pick_tool(need, view) for need in Need]
    offered = [schema.get("function", {}) for schema in view.tools]
    new = [each for each in offered if "name" in each and each not in known]
    said = set(stems(open_questions(case))) - FILLER if new else set()

    def fit(function: Record) -> int:
        description = plain(str(function.get("description")))
        shared = [w for w in said & set(stems(description)) if not COMMON.fullmatch(w)]
        return 0 if CHANGES.fullmatch(description.partition(" ")[0]) else len(shared)

    return max(filter(fit, new), key=fit, default=None)


def open_questions(case: Case) -> str:
    """What is asked and the policy does not cover."""
    if case.problem is Problem.UNCLEAR:
        return case.text
    return " ".join(each for each in asked(case.text) if not topic_of(each))


def required(function: Record) -> Record:
    parameters = function.get("parameters", {})
    properties = parameters.get("properties", {})
    return {name: properties.get(name, {}) for name in parameters.get("required", ())}


def new_call(function: Record, case: Case, view: View) -> ToolCall | None:
    """None if the ticket does not give every argument."""
    arguments = {
        name: argument(name, schema, function, case, view)
        for name, schema in required(function).items()
    }
    if None in arguments.values():
        return None
    return tool_call(function["name"], arguments)


def argument(
    name: str, schema: Record, function: Record, case: Case, view: View
) -> object:
    text = ORDER_ID.remove(case.text)
    if "order" in name:
        return case.order_id
    if name == "customer_id":
        return view.customer_id
    if "enum" in schema:
        return next((e for e in schema["enum"] if str(e).lower() in plain(text)), None)
    if schema.get("type") in ("integer", "number"):
        number = re.search(r"\b[0-9]{1,9}\b", text)
        return int(number[0]) if number else schema.get("minimum", 1)
    if schema.get("type") != "string":
        return None
    if re.search("code|sku|zip|number|_id$", name):
        code = re.search(r"\b(?:[A-Z-]*[0-9][A-Z0-9-]{2,}|[A-Z]{4,})\b", text)
        return code[0] if code else None
    if name in ("text", "question", "message"):
        return case.text[: schema.get("maxLength")]
    return subject(function, case, view)[: schema.get("maxLength")] or None


def subject(function: Record, case: Case, view: View) -> str:
    """What is asked about: "table lamp" in "Is the table lamp in stock?"."""
    known = {*stems(str(function.get("description"))), *FILLER}
    words = [
        word
        for word in meaningful_words(open_questions(case))
        if known.isdisjoint(stems(word)) and not COMMON.fullmatch(word)
    ]
    items = items_of(view.record("order", case.order_id) or {})
    return " ".join(words) or (items[0]["name"] if len(items) == 1 else "")


def result_for(case: Case, view: View) -> Record | None:
    """What the new tool said, as a record that findings can hand over."""
    function = tool_for(case, view)
    for each in view.exchanges:
        if function and each.call.name == function["name"] and not each.error:
            about = [v for v in each.arguments().values() if isinstance(v, str)]
            return {"looked_up": ", ".join(about), "found": each.value}
    return next(iter(view.records("lookup")), None)
