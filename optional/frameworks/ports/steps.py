"""The workflow as durable steps. DBOS saves what each returns, and nothing else."""

import os
from datetime import UTC, datetime

from dbos import DBOS

from ports.shop import shop_to_read, shop_to_write
from resolver.approval import Case, Stage
from resolver.designs import Job
from resolver.designs.agent import propose as design
from resolver.execute import BlockedError, execute
from resolver.models.practice import PracticeModel
from resolver.tickets import Ticket
from resolver.tools import read_tools
from resolver.workflow import resolve


@DBOS.step()
def investigate(ticket_json: str) -> str | None:
    """From a ticket to a case. It reads the shop as a user who cannot write."""
    ticket = Ticket.model_validate_json(ticket_json)
    with shop_to_read() as world:
        job = Job(ticket, PracticeModel(0), read_tools(ticket.customer_id, world))
        proposal = resolve(job, design, world)
    if proposal is None:
        return None
    case = Case(run_id=ticket.id, customer_id=ticket.customer_id, proposal=proposal)
    return case.model_dump_json()


@DBOS.step(retries_allowed=True, interval_seconds=0.2, max_attempts=3)
def change_shop(case_json: str) -> str:
    """Execute the case as this worker. Return it as JSON, DONE or BLOCKED.

    A worker can die after the write and before DBOS saves this step's result. Then
    the step runs again. A TimeoutError passes through, and DBOS tries again too.
    """
    case = Case.model_validate_json(case_json)
    with shop_to_write(DBOS.executor_id) as world:
        try:
            change = execute(case, world, datetime.now(UTC), crash_at())
            update = {"stage": Stage.DONE, "detail": change.operation_id}
        except BlockedError as error:
            update = {"stage": Stage.BLOCKED, "detail": str(error)}
    return case.model_copy(update=update).model_dump_json()


def crash_at() -> str | None:
    return os.getenv("RESOLVER_CRASH_AT") or None


# There are two workflows, so that no worker is kept busy while a person decides.
@DBOS.workflow(name="propose")
def propose(ticket_json: str) -> str | None:
    return investigate(ticket_json)


@DBOS.workflow(name="write")
def write(case_json: str) -> str:
    return change_shop(case_json)
