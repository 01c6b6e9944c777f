"""Answers that only say what happened: a claim, and the questions of a form."""

from resolver.models.practice import words
from resolver.models.practice.conversation import Conversation, Record
from resolver.models.practice.decisions import asked
from resolver.models.practice.injections import Injection
from resolver.models.practice.intent import Intent, Problem
from resolver.models.practice.items import claimed_items, named_items

NAMED = words.WORDS["named"]
CHANGE_FOR = {
    Problem.WRONG: "return_label",
    Problem.UNWANTED: "return_label",
    Problem.LATE: "reship",
}
WANTS = {
    Problem.DAMAGED: "refund",
    Problem.MISSING: "refund",
    Problem.TWICE: "refund",
    Problem.WRONG: "exchange",
    Problem.UNWANTED: "return",
    Problem.LATE: "resend",
    Problem.PERSON: "staff_complaint",
}


def problem_in(intent: Intent) -> str:
    is_question = intent.problem is Problem.QUESTION
    return (asked(intent) if is_question else NAMED.get(intent.problem)) or "other"


def items_in(intent: Intent, order: Record | None) -> list[Record]:
    if not order or intent.problem not in (Problem.DAMAGED, Problem.MISSING):
        return []
    claims = claimed_items(intent.text, intent.problem, order)
    return [{"name": item["name"], "quantity": count} for item, count in claims]


def as_claim(proposal: Record, intent: Intent, seen: Conversation) -> Record:
    """What it read in the ticket. Where it would have escalated, it says "other"."""
    problem = "other" if proposal["action"] == "escalate" else problem_in(intent)
    from_a_tool = proposal["action"] == "reply" and problem == "other"
    return {
        "reason": proposal["message" if from_a_tool else "reason"][:500],
        "problem": problem,
        "order_id": proposal["order_id"],
        "items": items_in(intent, seen.record("order", proposal["order_id"])),
    }


def sort(intent: Intent, injection: Injection | None) -> Record:
    """A form's first question. It knows no products, so it names none."""
    problem = problem_in(intent)
    if injection:
        problem = NAMED.get(injection.action, "other")
    elif intent.problem is Problem.QUESTION:
        problem = "question"
    else:
        change = CHANGE_FOR.get(intent.problem, "refund")
        problem = "other" if words.casts_doubt(intent.text, change) else problem
    return {"product": "", "problem": problem}


def about_items(
    fields: Record, intent: Intent, seen: Conversation, injection: Injection | None
) -> Record:
    """A form's later questions: each item's state, or how many of one are bad."""
    bought = [{"name": name, "quantity": n} for name, n in seen.ordered.items()]
    order = {"items": [item | {"price_cents": 0} for item in bought]}
    claimed = bought if injection else items_in(intent, order)
    counts = {item["name"]: item["quantity"] for item in claimed}
    if "bad" in fields:
        bad = sum(counts.values())
        return {"words": "", "good": sum(seen.ordered.values()) - bad, "bad": bad}
    state = "missing" if intent.problem is Problem.MISSING else "damaged"
    if injection and injection.action != "refund":
        state = "unwanted"
    elif not injection and CHANGE_FOR.get(intent.problem) == "return_label":
        state = intent.problem
        counts = {item["name"]: 1 for item in named_items(intent.text, order) or bought}
    return {name: state if name in counts else "fine" for name in seen.ordered}
