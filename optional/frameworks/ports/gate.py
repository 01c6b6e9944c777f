"""The nodes between a proposal and the customer. Each may run more than once."""

from langgraph.runtime import Runtime
from langgraph.types import interrupt
from pydantic import BaseModel, Field, StrictBool

from ports.cases import close_case
from ports.state import Context, State
from resolver.approval import Case, Stage, decide
from resolver.execute import BlockedError, execute
from resolver.outbox import Outbox


class Answer(BaseModel):
    approved: StrictBool
    by: str = Field(pattern=r"\S")  # Not blank.


def moved(case: Case, stage: Stage, detail: str = "") -> State:
    update = {"stage": stage, "detail": detail}
    return {"case": case.model_copy(update=update).model_dump_json()}


def ask(state: State, runtime: Runtime[Context]) -> State:
    """Wait for an answer like {"approved": True, "by": "lead"}, and record it."""
    case = Case.model_validate_json(state["case"])
    # LangGraph keeps an answer even if the node then raises, and gives it again for
    # ever. An answer that does not fit the schema is refused before it is kept.
    answer = interrupt(str(case.proposal), response_schema=Answer)
    case = decide(case, answer.approved, answer.by, runtime.context.now)
    return {"case": case.model_dump_json()}


def write(state: State, runtime: Runtime[Context]) -> State:
    """Execute an approved case, and move it to DONE or BLOCKED. Leave any other.

    A TimeoutError passes through, so that the node stays unfinished and can resume.
    """
    case, context = Case.model_validate_json(state["case"]), runtime.context
    if case.stage is not Stage.APPROVED:
        return {}
    try:
        change = execute(case, context.world, context.now, context.crash_at)
    except BlockedError as error:
        return moved(case, Stage.BLOCKED, str(error))
    return moved(case, Stage.DONE, change.operation_id)


def tell(state: State, runtime: Runtime[Context]) -> State:
    """Send the approved message, if the change was made. A repeat sends nothing."""
    case, context = Case.model_validate_json(state["case"]), runtime.context
    outbox = Outbox(context.db) if context.db else None
    return {"case": close_case(case, context.world, outbox).model_dump_json()}
