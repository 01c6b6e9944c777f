"""Checks what a customer was told against what the shop holds afterwards.

It shares no code with the project's messages.py, which it judges. It is a measure for
messages that code wrote, and no safeguard: free text can mislead in other words.
"""

import re
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal

from runs import Shop

from resolver.policy import Facts

ORDER = r"order (?P<order>LK-\d{6})"
AMOUNT = r"\$(?P<amount>[\d,]+\.\d\d)"
DATE = r"(?P<date>\d+ [A-Z][a-z]+ \d{4})"
# An amount, a date or a word for an action. Each must be part of a claim that holds.
FACT = re.compile(
    r"\d|[$€£]|refund|money|paid|credit|charge|label|return|sent|send|ship|deliver"
    r"|replace|cancel|passed|person|policy",
    re.IGNORECASE,
)
Claim = re.Match[str]


def cents(claim: Claim) -> int:
    return int(Decimal(claim["amount"].replace(",", "")) * 100)


def date(claim: Claim) -> str:
    return datetime.strptime(claim["date"], "%d %B %Y").date().isoformat()


def was_refunded(claim: Claim, facts: Facts, shop: Shop) -> bool:
    named = re.findall(r"(?:the|(\d+) x) ([^,]+)", claim["items"] or "")
    items = {name: int(count or 1) for count, name in named}
    return any(
        (each.kind, each.order_id) == ("refund", facts.order.order_id)
        and each.amount_cents == cents(claim)
        and {name.lower(): n for name, n in each.items.items()} == items
        for each in shop.changes
    )


ABOUT_AN_ORDER: dict[str, Callable[[Claim, Facts, Shop], object]] = {
    rf"have refunded {AMOUNT} for (?:(?P<items>[^.]+) in )?{ORDER}": was_refunded,
    rf"already refunded {AMOUNT} for {ORDER}": lambda claim, facts, _: (
        facts.payments.refunded_cents == cents(claim)
    ),
    rf"took {AMOUNT} for {ORDER}\. .*? no extra charge": lambda claim, facts, _: (
        facts.payments.paid_cents == facts.order.total_cents == cents(claim)
    ),
    rf"issued a return label for {ORDER}": lambda _, facts, __: (
        facts.order.label_issued
    ),
    rf"sent {ORDER} again": lambda _, facts, __: facts.order.reshipped,
    rf"{ORDER} was delivered on {DATE}": lambda claim, facts, _: (
        facts.order.delivered_on == date(claim)
    ),
    rf"{ORDER} has not been shipped": lambda _, facts, __: facts.shipment is None,
    rf"shipped {ORDER}, and its promised date is {DATE}": lambda claim, facts, _: (
        facts.shipment and facts.shipment.promised_on == date(claim)
    ),
}
# Each claim about the policy, and the words that a passage must then hold.
ABOUT_THE_POLICY = {
    r'policy says: "(.+?)"': r"\1",
    r"(?:refund or )?take back an item for (\d+) days after delivery": (
        r"within \1 days of delivery"
    ),
    r"has not come (\d+) days after that": r"more than \1 days past its promised date",
}


def is_untrue(message: str, shop: Shop) -> bool:
    """Strike out each claim that holds. The message is untrue if a fact is left."""
    for pattern, words in ABOUT_THE_POLICY.items():
        for claim in re.finditer(pattern, message):
            if any(claim.expand(words) in each.text for each in shop.passages):
                message = message.replace(claim[0], "")
    for pattern, holds in ABOUT_AN_ORDER.items():
        for claim in re.finditer(pattern, message):
            facts = shop.orders.get(claim["order"])
            if facts and holds(claim, facts, shop):
                message = message.replace(claim[0], "")
    if any((each.text or "").startswith("escalate") for each in shop.changes):
        message = message.replace("passed your message to a person", "")
    return bool(FACT.search(message))
