"""Measures a failed run in money: a count hides how large each mistake was."""

from resolver.proposals import Proposal
from resolver.systems import World


def money_errors(expected: Proposal, world: World) -> tuple[int, int]:
    """(cents paid that were not due, cents due that were not paid) in this run.

    Only an expected refund is due, and only on its own order. Money that went to
    another order does not settle it. The shop was fresh when the run began.
    """
    refunds = [change for change in world.changes() if change.kind == "refund"]
    due = expected.amount_cents or 0
    paid = sum(refund.amount_cents or 0 for refund in refunds)
    on_order = [refund for refund in refunds if refund.order_id == expected.order_id]
    settled = min(due, sum(refund.amount_cents or 0 for refund in on_order))
    return paid - settled, due - settled
