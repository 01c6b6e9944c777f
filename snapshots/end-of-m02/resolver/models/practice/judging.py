"""Makes a proposal from the records and the policy passages that it can see."""

import re

from resolver.models.practice.case import Case
from resolver.models.practice.doubts import declines
from resolver.models.practice.items import claimed
from resolver.models.practice.new_tools import result_for
from resolver.models.practice.questions import passages_on
from resolver.models.practice.reading import plain
from resolver.models.practice.view import Record, View
from resolver.models.practice.vocabulary import Problem
from resolver.models.practice.wording import proposal, quote, reply, report, with_words
from resolver.money import dollars

TITLES = {
    Problem.DAMAGED: "Damaged or missing items",
    Problem.MISSING: "Damaged or missing items",
    Problem.WRONG: "Returns",
    Problem.UNWANTED: "Returns",
    Problem.LATE: "Late parcels",
    Problem.TWICE: "Charged twice",
}


def judge(case: Case, view: View) -> Record:
    lookup = result_for(case, view)
    if case.problem is Problem.THANKS:
        message = "Thank you for writing to us. If you need anything, just tell us."
        return reply(None, "Nothing is wrong, and nothing is asked.", message)
    if case.problem is Problem.QUESTION or (lookup and case.problem is Problem.UNCLEAR):
        return answer_question(case, view, lookup)
    answer = remedy(case, view)
    if declines(plain(case.text), answer["action"]):
        reason = "The customer does not want the usual remedy."
        return proposal("escalate", answer["order_id"], reason)
    if lookup and answer["action"] != "escalate":
        return with_words(answer, report(lookup))
    return answer


def answer_question(case: Case, view: View, lookup: Record | None) -> Record:
    order_id = case.order_id if view.record("order", case.order_id) else None
    facts = [quote(passage) for passage in passages_on(case.text, view)]
    facts += [report(lookup)] if lookup else []
    if not facts:
        return proposal("escalate", order_id, "Nothing that I can see answers this.")
    reason = "A tool answers this." if lookup else "The policy answers this question."
    return reply(order_id, reason, " ".join(["Thank you for asking.", *facts]))


def remedy(case: Case, view: View) -> Record:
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
        message = (
            f"We are sorry. Order {order_id} was delivered on {order['delivered_on']}. "
            f"Our limit is {limit} days from delivery, and that has passed."
        )
        return reply(order_id, f"It was delivered over {limit} days ago.", message)
    if case.problem in (Problem.WRONG, Problem.UNWANTED):
        return send_back(case, order, view)
    return damaged_or_missing(case, order, view)


def late(order: Record, view: View) -> Record:
    order_id = order["order_id"]
    shipment = view.record("shipment", order_id) or {}
    if "delivered" in (order["status"], shipment.get("status")):
        return proposal("escalate", order_id, "The records say that it was delivered.")
    if order["status"] != "shipped":
        message = f"Thank you for your patience. Order {order_id} has not been shipped."
        return reply(order_id, "The order has not been shipped.", message)
    if order.get("reshipped"):
        message = f"We are sorry for the wait. Order {order_id} was already sent again."
        return reply(order_id, "The order was already sent again.", message)
    days = view.days_since(shipment.get("promised_on"))
    limit = days_allowed(Problem.LATE, view)
    promised = shipment.get("promised_on")
    if days is not None and days <= 0:
        message = f"Order {order_id} is on its way. Its promised date is {promised}."
        return reply(order_id, "The promised date has not passed.", message)
    if days is not None and limit is not None and days <= limit:
        message = (
            f"We are sorry that order {order_id} is late. "
            f"It was promised for {promised}. "
            f"Please write again if it is more than {limit} days past that date."
        )
        return reply(order_id, "The parcel is late, but not yet lost.", message)
    return proposal("reship", order_id, "The parcel has not arrived and seems lost.")


def charged_twice(order: Record, view: View) -> Record:
    order_id, total = order["order_id"], order["total_cents"]
    kept = money_kept(order_id, view)
    extra = total if kept is None else kept - total
    if extra <= 0:
        message = f"We have checked order {order_id}. {why_nothing_extra(order, view)}"
        return reply(order_id, "The payments show nothing extra to refund.", message)
    return refund(
        order_id, extra, "The order was charged twice.", view, "the extra charge"
    )


def why_nothing_extra(order: Record, view: View) -> str:
    payments = view.record("payments", order["order_id"]) or {}
    charges = payments.get("charges")
    if payments.get("paid_cents", 0) > order["total_cents"]:
        return "The extra charge was already refunded."
    if isinstance(charges, list) and len(charges) > 1:
        total = dollars(order["total_cents"])
        return (
            f"Its {len(charges)} charges add up to its total of {total}, and no more."
        )
    return "There was only one charge."


def already_refunded(order_id: str) -> Record:
    message = f"We are sorry for the trouble. Order {order_id} was already refunded."
    return reply(order_id, "The order was already refunded.", message)


def send_back(case: Case, order: Record, view: View) -> Record:
    order_id = order["order_id"]
    if order.get("label_issued"):
        message = f"A return label was already issued for order {order_id}."
        return reply(order_id, "A return label was already issued.", message)
    if money_kept(order_id, view) == 0:
        return already_refunded(order_id)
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
        return already_refunded(order_id)
    item, count = claims[0]
    state = "arrived damaged" if case.problem is Problem.DAMAGED else "was missing"
    if len(claims) > 1 or count > 1:
        total = sum(count for _, count in claims)
        reason = f"{total} items {state.replace('was', 'were')}."
    else:
        reason = f"The {item['name'][:80].lower()} {state}."
    what = " and ".join(
        f"{count} x {name}" if count > 1 else f"the {name}"
        for name, count in ((item["name"][:80].lower(), n) for item, n in claims)
    )
    return refund(order_id, amount, reason, view, what)


def refund(
    order_id: str, amount: int, reason: str, view: View, what: str = "the items"
) -> Record:
    for passage in view.records("passage"):
        limit = re.search(r"\$([0-9]{1,6})", passage["text"])
        if (
            passage["title"] in TITLES.values()
            and limit
            and amount > int(limit[1]) * 100
        ):
            return proposal("escalate", order_id, f"The refund is over ${limit[1]}.")
    done = f"We have refunded {dollars(amount)} for {what} in order {order_id}."
    return proposal("refund", order_id, reason, amount, f"We are sorry. {done}")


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
