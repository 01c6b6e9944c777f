"""The workflow as durable steps. DBOS saves what each returns, and nothing else."""

import os
from datetime import UTC, datetime

from dbos import DBOS

from ports.cases import close_case, open_case
from ports.shop import open_outbox, shop_to_read, shop_to_write
from ports.upgrade import upgraded
from resolver.approval import Case, Stage
from resolver.designs import Job
from resolver.designs.agent import propose as design
from resolver.execute import BlockedError, execute
from resolver.models.practice import PracticeModel
from resolver.tickets import Ticket
from resolver.wiring import tools_for


@DBOS.step()
def investigate(ticket_json: str) -> str | None:
    """From a ticket to a case. It reads the shop as a user who cannot write."""
    ticket = Ticket.model_validate_json(ticket_json)
    with shop_to_read() as world:
        job = Job(ticket, PracticeModel(0), tools_for(ticket.customer_id, world))
        case = open_case(job, design, world)
    return case.model_dump_json() if case else None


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


@DBOS.step(retries_allowed=True, interval_seconds=0.2, max_attempts=3)
def tell(case_json: str) -> str:
    """Send the approved message, if the change was made. A repeat sends nothing."""
    case = Case.model_validate_json(case_json)
    with shop_to_read() as world, open_outbox() as outbox:
        return close_case(case, world, outbox).model_dump_json()


def complete(case_json: str) -> str:
    """Not a step: a workflow that has begun must meet its steps in the same order."""
    case = Case.model_validate_json(case_json)
    if case.ticket:
        return case_json
    with shop_to_write(DBOS.executor_id) as world:
        return upgraded(case, world).model_dump_json()


def crash_at() -> str | None:
    return os.getenv("RESOLVER_CRASH_AT") or None


# There are two workflows, so that no worker is kept busy while a person decides.
@DBOS.workflow(name="propose")
def propose(ticket_json: str) -> str | None:
    return investigate(ticket_json)


@DBOS.workflow(name="write")
def write(case_json: str) -> str:
    """A case that comes back blocked is only reconciled. It is never written again."""
    if Case.model_validate_json(case_json).stage is not Stage.BLOCKED:
        case_json = change_shop(complete(case_json))
    return tell(case_json)
