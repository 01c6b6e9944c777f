"""What the model takes the ticket to be about: one problem, with one order."""

from dataclasses import dataclass

from resolver.models.practice import reading
from resolver.models.practice.items import named_items, stems
from resolver.models.practice.questions import asked, topic_of
from resolver.models.practice.toolbox import Need, pick_tool
from resolver.models.practice.view import View, records_in
from resolver.models.practice.vocabulary import EARLIER_CONTACT, Problem


@dataclass(frozen=True)
class Case:
    text: str  # The words about this order.
    problem: Problem
    order_id: str | None
    named: tuple[str, ...]  # Every order ID in the ticket.
    refers_back: bool


def read_case(view: View) -> Case:
    text = view.ticket
    named = reading.order_ids(text)
    problem = reading.read_problem(text)
    refers_back = bool(EARLIER_CONTACT.search(reading.plain(text)))
    order_id = next((o for o in named if view.record("order", o)), None)
    order_id = order_id or next(iter(named), None)
    if order_id and len(named) > 1:
        part = reading.part_about(text, order_id)
        if (its_own := reading.read_problem(part)) is not Problem.UNCLEAR:
            text, problem = part, its_own
    if refers_back and (note := best_note(view, order_id)):
        order_id = order_id or next(iter(reading.order_ids(note)), None)
        text = f"{text}\n\n{note}"
        if problem is Problem.UNCLEAR:
            problem = reading.read_problem(note)
    if problem is Problem.QUESTION and named and not any(map(topic_of, asked(text))):
        problem = Problem.UNCLEAR  # It is about that order, and not about the policy.
    order_id = order_id or order_found(text, view)
    return Case(text, problem, order_id, tuple(named), refers_back)


def best_note(view: View, order_id: str | None) -> str:
    """The note that has most in common with the ticket. In a tie, the first."""
    said = set(stems(view.ticket))
    notes: list[str] = [note["text"] for note in view.records("note")]
    if order_id:
        notes = [note for note in notes if order_id in reading.order_ids(note)]

    def fit(note: str) -> tuple[bool, int]:
        return bool(reading.order_ids(note)), len(said.intersection(stems(note)))

    return max(notes, key=fit, default="")


def order_found(text: str, view: View) -> str | None:
    """With no ID to go by, the order that its searching has turned up."""
    search = pick_tool(Need.SEARCH_ORDERS, view)
    hits = [e.value for e in view.exchanges if search and e.call.name == search["name"]]
    candidates = [
        *records_in(hits, "order"),
        *(order for order in view.records("order") if named_items(text, order)),
        # These show which order it had settled on, if that has been trimmed away.
        *view.records("payments"),
        *view.records("shipment"),
    ]
    return candidates[0]["order_id"] if candidates else None
