"""Completes the cases that the course's earlier releases saved. No lesson needs this.

They may lack a ticket and records, or hold a model's words. Your project fixes both.
"""

from typing import TYPE_CHECKING

from ports.state import Context
from resolver.approval import Case, Stage
from resolver.storage.upgrade import completed, without_models_words
from resolver.systems import World
from resolver.tickets import Ticket

if TYPE_CHECKING:  # The queue's workers use this file too, and need no LangGraph.
    from ports.graph import Graph


def upgraded(case: Case, world: World) -> Case:
    if case.ticket:
        return case
    ticket = Ticket(id=case.run_id, customer_id=case.customer_id, text="Not kept.")
    return completed(case, ticket.key(), world)


def upgrade_thread(graph: "Graph", ticket_id: str, context: Context) -> None:
    """Save the completed case as a new checkpoint. It is safe to stop half-way."""
    from ports.graph import advance, thread

    saved = graph.get_state(thread(ticket_id))
    if "case" not in saved.values:
        return
    case = Case.model_validate_json(saved.values["case"])
    waiting = case.stage is Stage.AWAITING_APPROVAL
    safe = without_models_words(upgraded(case, context.world))
    if safe != case:
        # A new checkpoint also leaves behind a malformed answer that the old one kept.
        node = "propose" if waiting else "ask" if saved.next else "write"
        state = {"case": safe.model_dump_json()}
        graph.update_state(thread(ticket_id), state, as_node=node)
    if waiting and not (safe == case and saved.interrupts):
        advance(graph, ticket_id, None, context)  # It goes as far as the question.
