"""Writes all that a customer is told, from the change, the records or the policy."""

from datetime import date

from resolver import policy
from resolver.money import dollars
from resolver.policy import Facts
from resolver.proposals import MAX_MESSAGE_CHARS, Proposal, hand_over
from resolver.systems import Passage

PASSAGES = {
    "delivery_times": "Delivery times",
    "opening_hours": "Opening hours",
    "gift_wrap": "Gift wrap",
}
# The passage on returns is written for staff, so it is not quoted.
RETURN_RULES = (
    f"Thank you for asking. We can take back an item for {policy.RETURN_DAYS} days "
    f"after delivery, if it is the wrong one or you change your mind."
)


def in_our_words(
    proposal: Proposal, facts: Facts | None, passages: list[Passage]
) -> Proposal:
    """The proposal with code's message, and none of a model's.

    A reply that has nothing true to say becomes a hand-over.
    """
    if proposal.action != "reply":
        words: str | None = proposal.but(message="").with_message().message
    elif proposal.topic == "return_rules":
        words = RETURN_RULES
    elif proposal.topic in PASSAGES:
        words = from_the_policy(PASSAGES[proposal.topic], passages)
    else:
        words = from_the_records(proposal.topic, facts) if facts else None
    if words and len(words) <= MAX_MESSAGE_CHARS:
        return proposal.but(message=words)
    if words:
        why = f"The message is too long to send for: {proposal}."
    elif proposal.topic:
        why = f"The records do not support the reply {proposal.topic}."
    else:
        why = f"Only a person may send a model's words: {proposal.message}"
    return hand_over(why, proposal.order_id).with_message()


def from_the_policy(title: str, passages: list[Passage]) -> str | None:
    text = next((each.text for each in passages if each.title == title), None)
    return text and f'Thank you for asking. Our policy says: "{text}"'


def from_the_records(topic: str | None, facts: Facts) -> str | None:
    """The reply on this topic, or None if it is not true of this order."""
    order, payments, shipment = facts.order, facts.payments, facts.shipment
    this = f"order {order.order_id}"
    match topic:
        case "too_late" if order.delivered_on and not policy.recently_delivered(facts):
            return (
                f"We are sorry to disappoint you. We can refund or take back an item "
                f"for {policy.RETURN_DAYS} days after delivery, and {this} was "
                f"delivered on {day(order.delivered_on)}."
            )
        case "already_refunded" if payments.refunded_cents:
            return (
                f"Thank you for checking. We have already refunded "
                f"{dollars(payments.refunded_cents)} for {this}."
            )
        case "no_extra_charge" if payments.paid_cents == order.total_cents:
            return (
                f"Thank you for checking. We took {dollars(payments.paid_cents)} for "
                f"{this}. That is its price, so our records show no extra charge."
            )
        case "not_shipped" if order.status == "processing":
            return f"Thank you for your patience. Your {this} has not been shipped yet."
        case "on_its_way" if shipment and is_awaited(facts):
            return (
                f"Thank you for your patience. We have shipped {this}, and its "
                f"promised date is {day(shipment.promised_on)}. If it has not come "
                f"{policy.LOST_AFTER_DAYS} days after that, please write to us again."
            )
        case "label_issued" if order.label_issued:
            return f"Thank you. We have already issued a return label for {this}."
        case "reshipped" if order.reshipped:
            return f"We are sorry for the wait. We have already sent {this} again."
    return None


def is_awaited(facts: Facts) -> bool:
    """Shipped, and neither delivered nor lost."""
    arrived = facts.shipment and facts.shipment.status == "delivered"
    lost = policy.may_reship(facts) or facts.order.reshipped
    return facts.order.status == "shipped" and not arrived and not lost


def day(iso: str) -> str:
    when = date.fromisoformat(iso)
    return f"{when.day} {when:%B %Y}"
