"""Compares what the desk says about a case with what the shop has done."""

from resolver.approval import Case, Stage
from resolver.systems import World


def audit(case: Case, world: World) -> str:
    """One word for this case. An audit only reads.

    "different"   The shop used the case's operation ID for another change.
    "unrecorded"  The shop made the change, but the stage is not DONE.
    "missing"     The stage is DONE, but the shop has not made the change.
    "agrees"      Anything else.
    """
    # TODO: this believes the desk. Ask the shop too.
    return "unrecorded" if case.stage is Stage.WRITING else "agrees"
