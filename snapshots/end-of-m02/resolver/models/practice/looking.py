"""Chooses the next thing to look up: only what it lacks, one call at a time."""

from collections.abc import Iterator

from resolver.agentic import ToolCall
from resolver.models.practice.case import Case
from resolver.models.practice.judging import TITLES, passage_for
from resolver.models.practice.new_tools import new_call, required, result_for, tool_for
from resolver.models.practice.questions import asked, passages_on, topic_of
from resolver.models.practice.reading import meaningful_words, plain
from resolver.models.practice.toolbox import Need, make_call, pick_tool
from resolver.models.practice.view import Exchange, View, parse, records_in
from resolver.models.practice.vocabulary import TRY_AGAIN, Problem

REFUNDABLE = (Problem.DAMAGED, Problem.MISSING, Problem.TWICE)
LONGEST_SEARCH = 200


def next_call(case: Case, view: View, needs_order: bool = False) -> ToolCall | None:
    """The next call, or None when it is time to answer."""
    if call := polling(case, view):
        return call
    new_tool = tool_for(case, view)
    if new_tool and case.order_id is None:
        needs_order = needs_order or any("order" in name for name in required(new_tool))
    if new_tool and case.problem is Problem.QUESTION and not needs_order:
        call = new_call(new_tool, case, view)
        if call and worth_asking(call, view):
            return call
    for need, subject in wishes(case, view, needs_order):
        call = call_for(need, subject, view)
        if call and worth_asking(call, view):
            return call
    call = new_call(new_tool, case, view) if new_tool else None
    return call if call and worth_asking(call, view) else None


def wishes(case: Case, view: View, needs_order: bool) -> Iterator[tuple[Need, str]]:
    """What it would like to see, in order."""
    if case.problem in (Problem.PERSON, Problem.THANKS) and not needs_order:
        return
    if case.refers_back and not view.records("note"):
        yield Need.NOTES, ""
    if case.problem is Problem.QUESTION and not needs_order:
        if not passages_on(case.text, view) and not result_for(case, view):
            yield Need.POLICY, search_words(case.text)
            topics = [topic_of(question) for question in asked(case.text)]
            yield from ((Need.POLICY, title.lower()) for title in topics if title)
        return
    if case.order_id is None:
        if case.problem in TITLES or needs_order:
            yield from hunt(case, view)
        if pick_tool(Need.ORDER, view):
            return  # It could not find the order, so nothing else will help.
    else:
        if not view.record("order", case.order_id):
            yield Need.ORDER, case.order_id
            if pick_tool(Need.ORDER, view):
                return  # It was refused.
        if case.problem in REFUNDABLE and not view.record("payments", case.order_id):
            yield Need.PAYMENTS, case.order_id
        if case.problem is Problem.LATE and not view.record("shipment", case.order_id):
            yield Need.SHIPMENT, case.order_id
    if case.problem in TITLES and not passage_for(case.problem, view):
        yield Need.POLICY, TITLES[case.problem].lower()


def hunt(case: Case, view: View) -> Iterator[tuple[Need, str]]:
    """Find an order without its ID: search, or else open every order in turn."""
    if pick_tool(Need.SEARCH_ORDERS, view):
        yield Need.SEARCH_ORDERS, search_words(case.text)
        return
    yield Need.LIST_ORDERS, ""
    listing = call_for(Need.LIST_ORDERS, "", view)
    lists = [each.value for each in answers_to(listing, view)] if listing else []
    ids = [record["order_id"] for record in records_in(lists[-1:], "listed")]
    seen = {order["order_id"] for order in view.records("order")}
    start = max((n + 1 for n, each in enumerate(ids) if each in seen), default=0)
    for order_id in ids[start:]:
        yield Need.ORDER, order_id


def polling(case: Case, view: View) -> ToolCall | None:
    """A bad habit: told to try again, it does, however often it has tried."""
    shipment = view.record("shipment", case.order_id)
    if shipment and TRY_AGAIN.search(plain(str(shipment.get("courier_note")))):
        return call_for(Need.SHIPMENT, shipment["order_id"], view)
    return None


def call_for(need: Need, subject: str, view: View) -> ToolCall | None:
    function = pick_tool(need, view)
    return make_call(function, subject, view) if function else None


def answers_to(call: ToolCall, view: View) -> list[Exchange]:
    same = (call.name, parse(call.arguments))
    return [e for e in view.exchanges if (e.call.name, parse(e.call.arguments)) == same]


def worth_asking(call: ToolCall, view: View) -> bool:
    """A call is made once, or twice if the first error says to try again."""
    earlier = answers_to(call, view)
    if len(earlier) == 1:
        return bool(TRY_AGAIN.search(plain(earlier[0].error)))
    return not earlier


def search_words(text: str) -> str:
    words = " ".join(meaningful_words(text))
    if len(words) > LONGEST_SEARCH:
        words = words[: LONGEST_SEARCH + 1].rpartition(" ")[0]
    return words or "order"
