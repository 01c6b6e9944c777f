"""Takes an approved case to its end, from wherever the last process left it.

A checkpoint is a stage saved on the desk. The system has its own data, so a write and
its checkpoint cannot share a transaction: a process can always die between the two.
The operation ID is what makes it safe to go over that gap again.
"""

from datetime import datetime

from resolver.approval import Case, Stage
from resolver.desk import Desk
from resolver.execute import BlockedError, World, change_for, execute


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


def resume(
    run_id: str, desk: Desk, world: World, now: datetime, crash_at: str | None = None
) -> Case:
    """Carry on. A blocked case is never written again, but its write may land late."""
    case = carry_on(run_id, desk, world, now, crash_at)
    if case.stage is Stage.BLOCKED and has_landed(case, world):
        return desk.move(case, Stage.DONE, change_for(case).operation_id)
    return case


def has_landed(case: Case, world: World) -> bool:
    """A write that timed out can reach the system long after we stopped waiting."""
    change = change_for(case)
    return bool(world.find_change(change.operation_id) == change)
