"""A further claim on an item that has a refund goes to a person.

It may be the same claim in new words, or a second fault. The records cannot say which.
"""

from resolver.money import dollars
from resolver.policy import Facts
from resolver.proposals import ASKS_FOR, ORDER_ACTIONS, Proposal, hand_over
from resolver.remedies import as_ordered, kept_cents
from resolver.review import itemised
from resolver.systems import Change, World


def further_claim(
    asked: Proposal, facts: Facts | None, world: World
) -> Proposal | None:
    """A hand-over that names the earlier refunds, if one may have settled this."""
    action = ASKS_FOR.get(asked.problem) if asked.problem else asked.action
    if facts is None or action not in ORDER_ACTIONS or asked.action == "escalate":
        return None
    refunds = world.refunds(facts.order.order_id)
    if not may_be_covered(asked, refunds, facts):
        return None
    earlier = "; ".join(map(summary, refunds))
    return hand_over(f"This may have been refunded already: {earlier}.", asked.order_id)


def may_be_covered(asked: Proposal, refunds: list[Change], facts: Facts) -> bool:
    named = [refund for refund in refunds if refund.items]
    if asked.problem == "charged_twice":
        # After a refund for items, the balance no longer shows what was overpaid.
        return bool(named) and facts.payments.paid_cents > facts.order.total_cents
    # A refund that names no item may be for any, unless it only gave back an extra
    # charge. In that case the shop still holds the price of all the other items.
    held = kept_cents(facts) + sum(refund.amount_cents or 0 for refund in named)
    if named != refunds and held < facts.order.total_cents:
        return True
    claimed = as_ordered(itemised(asked, facts).items, facts.order.items)
    # A claim that names no item is about the whole order.
    names = {item.name for item in claimed or facts.order.items}
    return any(name in names for refund in named for name in refund.items)


def summary(refund: Change) -> str:
    items = ", ".join(f"{count} x {name}" for name, count in refund.items.items())
    paid = dollars(refund.amount_cents or 0)
    return f"{refund.operation_id} paid {paid} for {items or 'no named item'}"
