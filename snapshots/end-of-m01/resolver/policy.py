"""Larkfield's rules. They are plain functions: no model, database or clock."""

from dataclasses import dataclass
from datetime import date

from resolver.systems import Order, Payments, Shipment

RETURN_DAYS = 30  # After delivery, for refunds and returns.
LOST_AFTER_DAYS = 7  # After the promised date.
LARGEST_REFUND_CENTS = 200_00  # For one order in all. More is for a person to decide.


@dataclass(frozen=True)
class Facts:
    """What the shop's records say about one order."""

    order: Order
    payments: Payments
    shipment: Shipment | None
    today: date

    def days_since(self, day: str) -> int:
        return (self.today - date.fromisoformat(day)).days


def recently_delivered(facts: Facts) -> bool:
    day = facts.order.delivered_on
    return day is not None and facts.days_since(day) <= RETURN_DAYS


def overpaid_cents(facts: Facts) -> int:
    kept = facts.payments.paid_cents - facts.payments.refunded_cents
    return max(0, kept - facts.order.total_cents)


def refund_limit_cents(facts: Facts) -> int:
    """The most that may be refunded, whatever the customer says went wrong."""
    kept = facts.payments.paid_cents - facts.payments.refunded_cents
    owed = kept if recently_delivered(facts) else overpaid_cents(facts)
    return max(0, min(owed, LARGEST_REFUND_CENTS - facts.payments.refunded_cents))


def may_return(facts: Facts) -> bool:
    paid_for = facts.payments.paid_cents > facts.payments.refunded_cents
    return recently_delivered(facts) and paid_for and not facts.order.label_issued


def may_reship(facts: Facts) -> bool:
    shipment = facts.shipment
    if shipment is None or shipment.status == "delivered" or facts.order.reshipped:
        return False
    return facts.days_since(shipment.promised_on) > LOST_AFTER_DAYS


def allows(action: str, amount_cents: int | None, facts: Facts) -> bool:
    """Whether the records permit this. They cannot say if the customer is right."""
    match action:
        case "refund":
            return 0 < (amount_cents or 0) <= refund_limit_cents(facts)
        case "return_label":
            return may_return(facts)
        case "reship":
            return may_reship(facts)
        case _:
            return action in ("reply", "escalate")
