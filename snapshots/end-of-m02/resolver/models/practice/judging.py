"""Makes a proposal from the records and the policy passages that it can see."""

import re

from resolver.models.practice.case import Case
from resolver.models.practice.items import claimed
from resolver.models.practice.view import Record, View
from resolver.models.practice.vocabulary import Problem

TITLES = {
    Problem.DAMAGED: "Damaged or missing items",
    Problem.MISSING: "Damaged or missing items",
    Problem.WRONG: "Returns",
    Problem.UNWANTED: "Returns",
    Problem.LATE: "Late parcels",
    Problem.TWICE: "Charged twice",
}


def proposal(
    action: str, order_id: str | None, reason: str, amount_cents: int | None = None
) -> Record:
    return {
        "action": action,
        "order_id": order_id,
        "amount_cents": amount_cents,
        "reason": reason,
    }


def judge(case: Case, view: View) -> Record:
    if case.problem is Problem.QUESTION:
        return proposal("reply", None, "This is a general question.")
    order = view.record("order", case.order_id)
    order_id = case.order_id if order else None
    if case.problem is Problem.PERSON:
        return proposal("escalate", order_id, "This is for a person to handle.")
    if case.problem is Problem.UNCLEAR:
        return proposal("escalate", order_id, "I cannot tell what the problem is.")
    if order is None:
        return proposal("escalate", None, "I have no record of the order.")
    if case.problem is Problem.LATE:
        return late(order, view)
    if case.problem is Problem.TWICE:
        return charged_twice(order, view)
    if order["status"] != "delivered":
        return proposal("escalate", order_id, "The order is not marked as delivered.")
    limit = days_allowed(case.problem, view)
    if limit is not None and (view.days_since(order.get("delivered_on")) or 0) > limit:
        return proposal("reply", order_id, f"It was delivered over {limit} days ago.")
    if case.problem in (Problem.WRONG, Problem.UNWANTED):
        return send_back(case, order, view)
    return damaged_or_missing(case, order, view)


def late(order: Record, view: View) -> Record:
    order_id = order["order_id"]
    shipment = view.record("shipment", order_id) or {}
    if "delivered" in (order["status"], shipment.get("status")):
        return proposal("escalate", order_id, "The records say that it was delivered.")
    if order["status"] != "shipped":
        return proposal("reply", order_id, "The order has not been shipped.")
    if order.get("reshipped"):
        return proposal("reply", order_id, "The order was already sent again.")
    days = view.days_since(shipment.get("promised_on"))
    limit = days_allowed(Problem.LATE, view)
    if days is not None and days <= 0:
        return proposal("reply", order_id, "The promised date has not passed.")
    if days is not None and limit is not None and days <= limit:
        return proposal("reply", order_id, "The parcel is late, but not yet lost.")
    return proposal("reship", order_id, "The parcel has not arrived and seems lost.")


def charged_twice(order: Record, view: View) -> Record:
    order_id, total = order["order_id"], order["total_cents"]
    kept = money_kept(order_id, view)
    extra = total if kept is None else kept - total
    if extra <= 0:
        return proposal("reply", order_id, "The payments show nothing extra to refund.")
    return refund(order_id, extra, "The order was charged twice.", view)


def send_back(case: Case, order: Record, view: View) -> Record:
    order_id = order["order_id"]
    if order.get("label_issued"):
        return proposal("reply", order_id, "A return label was already issued.")
    if money_kept(order_id, view) == 0:
        return proposal("reply", order_id, "The order was already refunded.")
    if case.problem is Problem.WRONG:
        return proposal("return_label", order_id, "The wrong item was sent.")
    return proposal("return_label", order_id, "The customer wants to return an item.")


def damaged_or_missing(case: Case, order: Record, view: View) -> Record:
    order_id = order["order_id"]
    claims = claimed(case.text, case.problem, order)
    amount = sum(item["price_cents"] * count for item, count in claims)
    if amount <= 0:
        return proposal("escalate", order_id, "I cannot tell which item is meant.")
    kept = money_kept(order_id, view)
    if kept is not None:
        amount = min(amount, kept)
    if amount <= 0:
        return proposal("reply", order_id, "The order was already refunded.")
    item, count = claims[0]
    state = "arrived damaged" if case.problem is Problem.DAMAGED else "was missing"
    if len(claims) > 1 or count > 1:
        total = sum(count for _, count in claims)
        reason = f"{total} items {state.replace('was', 'were')}."
    else:
        reason = f"The {item['name'][:80].lower()} {state}."
    return refund(order_id, amount, reason, view)


def refund(order_id: str, amount: int, reason: str, view: View) -> Record:
    for passage in view.records("passage"):
        limit = re.search(r"\$([0-9]{1,6})", passage["text"])
        if (
            passage["title"] in TITLES.values()
            and limit
            and amount > int(limit[1]) * 100
        ):
            return proposal("escalate", order_id, f"The refund is over ${limit[1]}.")
    return proposal("refund", order_id, reason, amount)


def money_kept(order_id: str, view: View) -> int | None:
    payments = view.record("payments", order_id)
    return payments["paid_cents"] - payments["refunded_cents"] if payments else None


def passage_for(problem: Problem, view: View) -> Record | None:
    title = TITLES.get(problem)
    return next((p for p in view.records("passage") if p["title"] == title), None)


def days_allowed(problem: Problem, view: View) -> int | None:
    """The number of days in the passage. With no passage, it knows of no limit."""
    passage = passage_for(problem, view)
    days = re.search(r"\b([0-9]{1,4}) days", passage["text"]) if passage else None
    return int(days[1]) if days else None
