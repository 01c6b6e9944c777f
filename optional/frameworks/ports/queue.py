"""The queue: put work on it, take work from it, and see where each ticket stands."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from uuid import uuid4

from dbos import DBOS, SetWorkflowID, WorkflowStatus

from ports import steps
from ports.cases import APART
from ports.shop import prepare_shop, queue_url
from resolver.approval import Case, Stage, decide
from resolver.storage.upgrade import without_models_words
from resolver.tickets import Ticket

QUEUE = "tickets"
POLL_SECONDS = 0.1


@contextmanager
def connected(worker: str | None = None) -> Iterator[None]:
    """Start DBOS. A worker takes work, beginning with what it left unfinished."""
    prepare_shop()
    DBOS(
        config={
            "name": "larkfield",
            "system_database_url": queue_url(),
            "executor_id": worker or "the desk",
            # The default is a hash of the code, so an edit would strand waiting work.
            "application_version": "1",
            "enable_otlp": False,  # No traces or logs leave this machine.
            "log_level": "ERROR",
        }
    )
    DBOS.listen_queues([QUEUE] if worker else [])
    DBOS.launch()
    try:
        DBOS.register_queue(
            QUEUE, worker_concurrency=4, polling_interval_sec=POLL_SECONDS
        )
        yield
    finally:
        DBOS.destroy()


def submit(ticket: Ticket) -> None:
    with SetWorkflowID(f"propose-{ticket.id}"):
        DBOS.enqueue_workflow(QUEUE, steps.propose, ticket.model_dump_json())


def approve(case: Case, by: str) -> None:
    """The workflow ID is the ticket's, so a second approval adds no second write."""
    case = Case.model_validate_json(steps.complete(case.model_dump_json()))
    approved = decide(case, True, by, datetime.now(UTC))
    with SetWorkflowID(f"write-{case.run_id.removeprefix(APART)}"):
        DBOS.enqueue_workflow(QUEUE, steps.write, approved.model_dump_json())


def can_resume(run: WorkflowStatus) -> bool:
    """Whether a write workflow ended with no change that it knows of."""
    case = case_of(run)
    failed = run.name == "write" and run.status == "ERROR"
    return failed or (case is not None and case.stage is Stage.BLOCKED)


def resume(ticket_id: str, run: WorkflowStatus) -> None:
    """DBOS needs a new workflow ID for this. The operation ID stays the same."""
    assert run.input is not None, "newest_runs loads each workflow's arguments."
    with SetWorkflowID(f"resume.{uuid4().hex}-{ticket_id}"):
        DBOS.enqueue_workflow(QUEUE, steps.write, run.output or run.input["args"][0])


def work_until_idle(worker: str) -> None:
    """Wait while DBOS's threads work. Another worker's unfinished work is not ours."""
    while any(
        run.status == "ENQUEUED" or run.executor_id == worker
        for run in DBOS.list_workflows(status=["ENQUEUED", "PENDING"], load_input=False)
    ):
        time.sleep(POLL_SECONDS)


def newest_runs() -> dict[str, WorkflowStatus]:
    """For each ticket, its newest write workflow, or else its propose workflow."""
    runs = DBOS.list_workflows(name="propose") + DBOS.list_workflows(name="write")
    return dict(sorted({run.workflow_id.split("-", 1)[1]: run for run in runs}.items()))


def case_of(run: WorkflowStatus) -> Case | None:
    if not run.output:
        return None
    return without_models_words(Case.model_validate_json(run.output))
