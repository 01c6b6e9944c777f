"""How a case begins and ends. These rules are the same on every framework."""

import re

from resolver.approval import Case, Stage
from resolver.checkpoints import has_landed
from resolver.designs import Design, Job
from resolver.desk import is_as_approved
from resolver.execute import change_for
from resolver.outbox import Outbox
from resolver.systems import World
from resolver.workflow import resolve

APART = "ticket-"  # In lower case, so no ticket's ID starts with it.


def run_id_for(ticket_id: str) -> str:
    """A ticket runs once here, so its ID names the run, and so the operation.

    Your project's runs are R-0001 and so on. A ticket of that name is kept apart.
    """
    return APART + ticket_id if re.fullmatch(r"R-\d+", ticket_id) else ticket_id


def open_case(job: Job, design: Design, world: World) -> Case | None:
    """A checked proposal, with its ticket and the records that it was made on."""
    ticket = job.ticket
    # Read before the model does, so that any later change counts as news.
    statements = world.statements(ticket.customer_id)
    proposal = resolve(job, design, world)
    if proposal is None:
        return None
    return Case(
        run_id=run_id_for(ticket.id),
        customer_id=ticket.customer_id,
        proposal=proposal,
        ticket=ticket.key(),
        records=statements.get(proposal.order_id or ""),
    )


def close_case(case: Case, world: World, outbox: Outbox | None) -> Case:
    """Tell the customer if the change was made. This never writes to the shop.

    A blocked case is done after all if a write that timed out has landed since.
    """
    if case.stage is Stage.BLOCKED and has_landed(case, world):
        done = {"stage": Stage.DONE, "detail": change_for(case).operation_id}
        case = case.model_copy(update=done)
    if outbox and case.stage is Stage.DONE and is_as_approved(case):
        outbox.send(case.run_id, case.customer_id, case.proposal.message)
    return case
