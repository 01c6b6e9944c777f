"""The two nodes between a proposal and the shop. Each may run more than once."""

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from ports.state import Context, State
from resolver.approval import Case, Stage, decide
from resolver.execute import BlockedError, execute


def moved(case: Case, stage: Stage, detail: str = "") -> State:
    update = {"stage": stage, "detail": detail}
    return {"case": case.model_copy(update=update).model_dump_json()}


def ask(state: State, runtime: Runtime[Context]) -> State:
    """Wait for an answer like {"approved": True, "by": "lead"}, and record it."""
    case = Case.model_validate_json(state["case"])
    answer = interrupt(str(case.proposal))
    case = decide(case, answer["approved"] is True, answer["by"], runtime.context.now)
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
