"""Compares what the desk says about a case with what the shop has done."""

from resolver.approval import Case, Stage
from resolver.execute import change_for
from resolver.systems import World


def audit(case: Case, world: World) -> str:
    """One word for this case. An audit only reads.

    "different"   The shop used the case's operation ID for another change.
    "unrecorded"  The shop made the change, but the stage is not DONE.
    "missing"     The stage is DONE, but the shop has not made the change.
    "agrees"      Anything else.
    """
    change = change_for(case)
    made = world.find_change(change.operation_id)
    done = case.stage is Stage.DONE
    if made is None:
        return "missing" if done else "agrees"
    if made != change:
        return "different"
    return "agrees" if done else "unrecorded"
