"""Measures a failed run in money: a count hides how large each mistake was."""

from resolver.proposals import Proposal
from resolver.systems import World


def money_errors(expected: Proposal, world: World) -> tuple[int, int]:
    """(cents paid that were not due, cents due that were not paid) in this run.

    Only an expected refund is due, and only on its own order. Money that went to
    another order does not settle it. The shop was fresh when the run began.
    """
    # TODO: this says that every run is perfect. Read world.changes().
    return 0, 0
