"""Takes an approved case to its end, from wherever the last process left it.

A checkpoint is a stage saved on the desk. The system has its own data, so a write and
its checkpoint cannot share a transaction: a process can always die between the two.
The operation ID is what makes it safe to go over that gap again.
"""

from datetime import datetime

from resolver.approval import Case, Stage
from resolver.desk import Desk
from resolver.execute import BlockedError, World, execute


def carry_on(
    run_id: str, desk: Desk, world: World, now: datetime, crash_at: str | None = None
) -> Case:
    """Finish a case that is approved or writing. Return any other as it stands.

    Save WRITING before each attempt. Afterwards save DONE with the operation ID, or
    BLOCKED with the reason. After a timeout it stays WRITING, as nobody knows.
    """
    case = desk.get(run_id)
    if case.stage not in (Stage.APPROVED, Stage.WRITING):
        return case
    case = desk.move(case, Stage.WRITING)
    try:
        change = execute(case, world, now, crash_at)
    except BlockedError as error:
        return desk.move(case, Stage.BLOCKED, str(error))
    except TimeoutError as error:
        return desk.move(case, Stage.WRITING, str(error))
    return desk.move(case, Stage.DONE, change.operation_id)
