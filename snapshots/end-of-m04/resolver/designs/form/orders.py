"""Finds the order that a ticket is about. Where two fit, it does not guess."""

import re

from resolver.agentic import tool_call
from resolver.claims import Problem
from resolver.designs import Job
from resolver.designs.form.questions import DoubtError
from resolver.order_ids import find_order_ids
from resolver.proposals import ASKS_FOR, ORDER_ACTIONS
from resolver.search import score
from resolver.views import OrderView


def find_order(job: Job, product: str, problem: Problem) -> OrderView | None:
    """The order that the ticket names or, if it names none, describes."""
    text = job.ticket.text
    order_ids = find_order_ids(text)
    if not order_ids and ASKS_FOR.get(problem) not in ORDER_ACTIONS:
        return None
    named = set(order_ids or bare_numbers(text).split())
    if len(named) > 1:
        raise DoubtError("The ticket names more than one order.")
    # The whole ticket comes last: it may also mention things that the customer likes.
    for words in named or [product, text]:
        if order := best_match(job, words[:200]):
            # A search by words leaves out the other items, which may be damaged too.
            return order if named else best_match(job, order.order_id)
    raise DoubtError("No order of this customer's fits the ticket.")


def bare_numbers(text: str) -> str:
    """Each number of six digits, even one written as 64 04 36, to search with."""
    found = re.findall(r"(?<![0-9])(?:[0-9][- ]?){5}[0-9](?![0-9])", text)
    return " ".join(re.sub(r"[- ]", "", each) for each in found)


def best_match(job: Job, words: str) -> OrderView | None:
    """The newest order of the item that fits best. Two items that tie are a doubt."""
    if not words.strip():
        return None
    found = job.run.call(job.tools, tool_call("find_orders", {"words": words}))
    if not found.ok:
        return None
    if found.truncated:
        raise DoubtError("The order is too long to read whole.")
    first, *others = map(OrderView.model_validate, found.value)
    best = max(score(words, item.name) for item in first.items)
    names = {item.name for item in first.items}
    for item in (item for order in others for item in order.items):
        if item.name not in names and score(words, item.name) == best:
            raise DoubtError("The ticket fits more than one order.")
    return first
