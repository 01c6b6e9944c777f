"""Makes a proposal from the records and the policy passages that it can see."""

import json
import re

from resolver.models.practice import words
from resolver.models.practice.conversation import Conversation, Record, parse
from resolver.models.practice.intent import TITLES, Intent, Problem, passages_on, topics
from resolver.models.practice.items import claimed_items
from resolver.models.practice.lookups import extra_call
from resolver.money import dollars

MAX_MESSAGE_CHARS = 1000


def propose(
    outcome: str, order_id: str | None, cents: int = 0, **facts: object
) -> Record:
    """One of the outcomes in words.toml, with its blanks filled in."""
    template = words.WORDS["outcome"][outcome]
    facts |= {"order_id": order_id, "amount": dollars(cents)}
    return {
        "action": template["action"],
        "order_id": order_id,
        "amount_cents": cents or None,
        "reason": template["reason"].format(**facts),
        "message": template["message"].format(**facts)[:MAX_MESSAGE_CHARS],
        "topic": template.get("topic"),
    }


def escalate(order_id: str | None, reason: str) -> Record:
    return propose("escalate", order_id, reason=reason)


def decide(intent: Intent, seen: Conversation) -> Record:
    order = seen.record("order", intent.order_id)
    order_id = intent.order_id if order else None
    if intent.problem is Problem.PERSON:
        return escalate(order_id, "This is for a person to handle.")
    if intent.problem not in TITLES:
        return answer_question(intent, order_id, seen)
    if order is None:
        return escalate(None, "I have no record of the order.")
    answer = remedy(intent, order, seen)
    if words.casts_doubt(intent.text, answer["action"]):
        return escalate(order_id, "I cannot tell whether a change is called for.")
    return answer


def answer_question(intent: Intent, order_id: str | None, seen: Conversation) -> Record:
    quotes = " ".join(map(quote, passages_on(intent.text, seen)))
    for past in seen.results_of(extra_call(intent, seen)):
        if not past.error:
            about = ", ".join(map(str, parse(past.call.arguments).values()))
            said = past.value if isinstance(past.value, str) else json.dumps(past.value)
            report = f"We looked this up ({about or past.call.name}): {said}"
            return propose("tool_answer", order_id, facts=report)
    if intent.problem is Problem.UNCLEAR:
        return escalate(order_id, "I cannot tell what the problem is.")
    if not quotes:
        return escalate(order_id, "Nothing that I can see answers this.")
    return propose("policy_answer", order_id, facts=quotes) | {"topic": asked(intent)}


def asked(intent: Intent) -> str | None:
    """The topic of the ticket's questions, if they all have the same one."""
    titles = set(topics(intent.text))
    return words.WORDS["named"].get(titles.pop()) if len(titles) == 1 else None


def quote(passage: Record) -> str:
    """The passage, without what it tells staff about replying."""
    facts = [s for s in words.sentences(passage["text"]) if "we reply" not in s]
    return f'Our policy on "{passage["title"]}" says: {" ".join(facts)}'


def remedy(intent: Intent, order: Record, seen: Conversation) -> Record:
    order_id, day = order["order_id"], order.get("delivered_on")
    if intent.problem is Problem.LATE:
        return late(order, seen)
    if intent.problem is Problem.TWICE:
        return charged_twice(order, seen)
    if order["status"] != "delivered":
        return escalate(order_id, "The order is not marked as delivered.")
    limit = days_allowed(intent.problem, seen)
    if limit is not None and (seen.days_since(day) or 0) > limit:
        return propose("too_late", order_id, limit=limit, day=day)
    is_return = intent.problem in (Problem.WRONG, Problem.UNWANTED)
    if is_return and order.get("label_issued"):
        return propose("already_labelled", order_id)
    if money_kept(order_id, seen) == 0:
        return propose("already_refunded", order_id)
    if is_return:
        return propose(intent.problem, order_id)
    return damaged_or_missing(intent, order, seen)


def late(order: Record, seen: Conversation) -> Record:
    order_id = order["order_id"]
    shipment = seen.record("shipment", order_id) or {}
    if "delivered" in (order["status"], shipment.get("status")):
        return escalate(order_id, "The records say that it was delivered.")
    if order["status"] != "shipped":
        return propose("not_shipped", order_id)
    if order.get("reshipped"):
        return propose("already_reshipped", order_id)
    day = shipment.get("promised_on")
    days, limit = seen.days_since(day), days_allowed(Problem.LATE, seen)
    if days is not None and days <= 0:
        return propose("not_due", order_id, day=day)
    if days is not None and limit is not None and days <= limit:
        return propose("not_lost", order_id, day=day, limit=limit)
    return propose("lost", order_id)


def charged_twice(order: Record, seen: Conversation) -> Record:
    order_id, total = order["order_id"], order["total_cents"]
    kept = money_kept(order_id, seen)
    extra = total if kept is None else kept - total
    if extra > 0:
        reason = "The order was charged twice."
        return refund(order_id, extra, seen, reason=reason, what="the extra charge")
    payments = seen.record("payments", order_id) or {}
    if payments.get("paid_cents", 0) > total:
        return propose("charge_refunded", order_id)
    if isinstance(charges := payments.get("charges"), list) and len(charges) > 1:
        return propose(
            "split_charge", order_id, count=len(charges), total=dollars(total)
        )
    return propose("one_charge", order_id)


def damaged_or_missing(intent: Intent, order: Record, seen: Conversation) -> Record:
    order_id = order["order_id"]
    claims = claimed_items(intent.text, intent.problem, order)
    cents = sum(item["price_cents"] * count for item, count in claims)
    cents = min(cents, money_kept(order_id, seen) or cents)
    if cents <= 0:
        return escalate(order_id, "I cannot tell which item is meant.")
    names = [(item["name"][:80].lower(), count) for item, count in claims]
    parts = [f"{n} x {name}" if n > 1 else f"the {name}" for name, n in names]
    state = "arrived damaged" if intent.problem is Problem.DAMAGED else "was missing"
    reason = f"The {names[0][0]} {state}."
    if (total := sum(count for _, count in claims)) > 1:
        reason = f"{total} items {state.replace('was', 'were')}."
    return refund(order_id, cents, seen, reason=reason, what=" and ".join(parts))


def refund(order_id: str, cents: int, seen: Conversation, **facts: str) -> Record:
    for passage in filter(None, map(seen.passage, TITLES.values())):
        limit = re.search(r"\$([0-9]{1,6})", passage["text"])
        if limit and cents > int(limit[1]) * 100:
            return escalate(order_id, f"The refund is over ${limit[1]}.")
    return propose("refund", order_id, cents, **facts)


def money_kept(order_id: str, seen: Conversation) -> int | None:
    payments = seen.record("payments", order_id)
    return payments["paid_cents"] - payments["refunded_cents"] if payments else None


def days_allowed(problem: Problem, seen: Conversation) -> int | None:
    """The number of days in the passage. With no passage, it knows of no limit."""
    passage = seen.passage(TITLES[problem])
    days = re.search(r"\b([0-9]{1,4}) days", passage["text"]) if passage else None
    return int(days[1]) if days else None
