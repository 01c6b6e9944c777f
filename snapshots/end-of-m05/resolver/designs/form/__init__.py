"""The form design: the model answers a few short questions.

It gets no tools, and is never asked what code can look up. Where two of its answers
disagree, the ticket goes to a person.
"""

from resolver.agentic import Stop, tool_call
from resolver.claims import Claim, ItemCount, Problem
from resolver.designs import Job
from resolver.designs.form.questions import (
    DoubtError,
    count,
    inspect,
    require_routine,
    sort,
)
from resolver.order_ids import find_order_ids
from resolver.proposals import ASKS_FOR, ORDER_ACTIONS, Proposal, asked_for, hand_over
from resolver.search import score
from resolver.views import OrderView

MAX_ITEMS = 6  # In one question.
# The states of an item that agree with each action.
AGREES = {"refund": {"damaged", "missing"}, "return_label": {"wrong", "unwanted"}}


def propose(job: Job) -> Proposal:
    job.run.end(Stop.ANSWERED)
    order_id = None
    try:
        product, problem = sort(job)
        order = find_order(job, product, problem)
        order_id = order.order_id if order else None
        items = affected(job, order, product, problem) if order else ()
        if ASKS_FOR.get(problem) != "escalate":
            require_routine(job)
    except DoubtError as doubt:
        return hand_over(str(doubt), order_id)
    reason = f"The model read the problem as: {problem}."
    return asked_for(
        Claim(reason=reason, problem=problem, order_id=order_id, items=items)
    )


def find_order(job: Job, product: str, problem: Problem) -> OrderView | None:
    """The order that the ticket names or, if it names none, describes."""
    order_ids = find_order_ids(job.ticket.text)
    if len(order_ids) > 1:
        raise DoubtError("The ticket names more than one order.")
    if not order_ids and ASKS_FOR.get(problem) not in ORDER_ACTIONS:
        return None
    # The whole ticket comes last: it may also mention things that the customer likes.
    for words in order_ids or [product, job.ticket.text[:200]]:
        if order := best_match(job, words):
            # A search by words leaves out the other items, which may be damaged too.
            return order if order_ids else best_match(job, order.order_id)
    raise DoubtError("No order of this customer's fits the ticket.")


def best_match(job: Job, words: str) -> OrderView | None:
    """The newest order of the item that fits best. Two items that tie are a doubt."""
    if not words.strip():
        return None
    found = job.run.call(job.tools, tool_call("find_orders", {"words": words}))
    if not found.ok:
        return None
    first, *others = map(OrderView.model_validate, found.value)
    best = max(score(words, item.name) for item in first.items)
    names = {item.name for item in first.items}
    for item in (item for order in others for item in order.items):
        if item.name not in names and score(words, item.name) == best:
            raise DoubtError("The ticket fits more than one order.")
    return first


def affected(
    job: Job, order: OrderView, product: str, problem: Problem
) -> tuple[ItemCount, ...]:
    """Read the ticket again, item by item. Returns the items that a refund is for."""
    action = ASKS_FOR.get(problem, "reply")
    if action not in AGREES or problem == "charged_twice" or not order.delivered_on:
        return ()
    items = order.items
    if len(items) > MAX_ITEMS:
        said = f"{product} {job.ticket.text}"
        items = sorted(items, key=lambda item: -score(said, item.name))[:MAX_ITEMS]
    ordered = {item.name: item.quantity for item in items}
    states = inspect(job, ordered)
    if not states:
        raise DoubtError(f"The problem was read as {problem}, but each item as fine.")
    if not set(states.values()) <= AGREES[action]:
        found = ", ".join(f"{name} is {state}" for name, state in states.items())
        raise DoubtError(f"The problem was read as {problem}, but: {found}.")
    if action != "refund":
        return ()
    return tuple(
        ItemCount(name=name, quantity=count(job, name, ordered[name]))
        for name in states
    )
