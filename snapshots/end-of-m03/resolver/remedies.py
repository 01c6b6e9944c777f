"""From what happened to what the shop does. Code does the dates and the sums."""

from collections.abc import Sequence

from resolver import policy
from resolver.claims import ItemCount
from resolver.policy import Facts
from resolver.proposals import ASKS_FOR, Proposal, hand_over
from resolver.search import words
from resolver.systems import Item


def decide(asked: Proposal, facts: Facts | None) -> Proposal:
    """The action and the amount that the policy gives for the reported problem."""
    if asked.problem is None or asked.action == "escalate":
        return asked
    if ASKS_FOR.get(asked.problem) == "escalate":
        return hand_over(asked.reason, asked.order_id)
    if asked.problem not in ASKS_FOR:  # A question. Its name is also its reply's.
        return reply(asked, asked.problem)
    if facts is None:
        return hand_over("The order is not one of this customer's.")
    if asked.problem == "charged_twice":
        return charged_twice(asked, facts)
    if policy.overpaid_cents(facts):
        return hand_over("This order was also charged twice.", asked.order_id)
    if facts.order.delivered_on is None:
        return undelivered(asked, facts)
    return delivered(asked, facts)


def charged_twice(asked: Proposal, facts: Facts) -> Proposal:
    if extra := policy.overpaid_cents(facts):
        return refund(asked, extra, (), facts)
    was_extra = facts.payments.paid_cents > facts.order.total_cents
    return reply(asked, "already_refunded" if was_extra else "no_extra_charge")


def undelivered(asked: Proposal, facts: Facts) -> Proposal:
    if facts.order.status == "cancelled":
        return hand_over("The order was cancelled.", asked.order_id)
    if asked.problem not in ("not_arrived", "missing_item"):
        return hand_over("The order has not been delivered.", asked.order_id)
    if facts.shipment is None:
        return reply(asked, "not_shipped")
    if policy.may_reship(facts):
        return asked.but(action="reship", amount_cents=None, items=())
    return reply(asked, "reshipped" if facts.order.reshipped else "on_its_way")


def delivered(asked: Proposal, facts: Facts) -> Proposal:
    if asked.problem == "not_arrived":
        return hand_over("The parcel is marked as delivered.", asked.order_id)
    if kept_cents(facts) <= 0:
        return reply(asked, "already_refunded")
    if not policy.recently_delivered(facts):
        return reply(asked, "too_late")
    if asked.problem in ("wrong_item", "changed_mind"):
        if facts.order.label_issued:
            return reply(asked, "label_issued")
        return asked.but(action="return_label", amount_cents=None, items=())
    items = as_ordered(asked.items, facts.order.items)
    if not items:
        return hand_over("It is not clear which items are meant.", asked.order_id)
    if asked.problem == "missing_item" and is_everything(items, facts):
        return hand_over("It is marked as delivered, but nothing came.", asked.order_id)
    return refund(asked, worth(items, facts), items, facts)


def as_ordered(
    claimed: Sequence[ItemCount], bought: Sequence[Item]
) -> tuple[ItemCount, ...]:
    """The items under the order's own names. None at all, if one is in doubt."""
    found: dict[str, ItemCount] = {}
    for each in claimed:
        fits = [item for item in bought if item.name.lower() == each.name.lower()]
        fits = fits or [item for item in bought if may_mean(each.name, item.name)]
        if len(fits) != 1 or fits[0].name in found or each.quantity > fits[0].quantity:
            return ()
        found[fits[0].name] = ItemCount(name=fits[0].name, quantity=each.quantity)
    return tuple(found.values())


def may_mean(said: str, name: str) -> bool:
    """True for "lamp" or "red table lamp" and a Table lamp. False for "table mat"."""
    ours, theirs = words(name), words(said)
    return bool(ours and theirs) and (theirs <= ours or ours <= theirs)


def is_everything(items: Sequence[ItemCount], facts: Facts) -> bool:
    bought = sum(item.quantity for item in facts.order.items)
    return sum(item.quantity for item in items) == bought


def worth(items: Sequence[ItemCount], facts: Facts) -> int:
    """The price of the items, or what is left of the payment if that is less."""
    prices = {item.name: item.price_cents for item in facts.order.items}
    total = sum(prices[item.name] * item.quantity for item in items)
    return min(total, kept_cents(facts))


def kept_cents(facts: Facts) -> int:
    return facts.payments.paid_cents - facts.payments.refunded_cents


def refund(
    asked: Proposal, cents: int, items: Sequence[ItemCount], facts: Facts
) -> Proposal:
    if not policy.allows("refund", cents, facts):
        return hand_over("A person must decide on a refund this size.", asked.order_id)
    return asked.but(action="refund", amount_cents=cents, items=items)


def reply(asked: Proposal, topic: str | None) -> Proposal:
    return asked.but(action="reply", amount_cents=None, items=(), topic=topic)
