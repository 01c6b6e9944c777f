"""The form design: the model answers a few short questions.

It gets no tools, and is never asked what code can look up. Where its answers disagree,
the ticket goes to a person.
"""

from resolver.agentic import Stop
from resolver.claims import Claim, ItemCount, Problem
from resolver.designs import Job
from resolver.designs.form.orders import find_order
from resolver.designs.form.questions import DoubtError, count, inspect, sort, wishes
from resolver.proposals import ASKS_FOR, Proposal, asked_for, hand_over
from resolver.search import score
from resolver.views import OrderView

MAX_ITEMS = 6  # In one question.
ABOUT_ITEMS = ("damaged", "missing_item", "wrong_item", "changed_mind")
# The action that each state of an item, and each wish of a customer, points to.
POINTS_TO = dict.fromkeys(["damaged", "missing", "refund"], "refund")
POINTS_TO |= dict.fromkeys(["wrong", "unwanted", "return", "exchange"], "return_label")


def propose(job: Job) -> Proposal:
    job.run.end(Stop.ANSWERED)
    order_id = None
    try:
        product, problem = sort(job)
        order = find_order(job, product, problem)
        order_id = order.order_id if order else None
        wanted = [] if ASKS_FOR.get(problem) == "escalate" else wishes(job)
        items = affected(job, order, product, problem, wanted) if order else ()
    except DoubtError as doubt:
        return hand_over(str(doubt), order_id)
    reason = f"The model read the problem as: {problem}."
    return asked_for(
        Claim(reason=reason, problem=problem, order_id=order_id, items=items)
    )


def affected(
    job: Job, order: OrderView, product: str, problem: Problem, wanted: list[str]
) -> tuple[ItemCount, ...]:
    """Read the ticket again, item by item. Returns the items that a refund is for."""
    if not order.delivered_on or problem not in ABOUT_ITEMS:
        return ()
    items = order.items
    if len(items) > MAX_ITEMS:
        said = f"{product} {job.ticket.text}"
        items = sorted(items, key=lambda item: -score(said, item.name))
    ordered = {item.name: item.quantity for item in items[:MAX_ITEMS]}
    states = inspect(job, ordered)
    action, found = ASKS_FOR[problem], {POINTS_TO[each] for each in states.values()}
    # A label pays nothing out, so for a label the customer's wish may break a tie.
    if action == "return_label" and len(found) < 2 and found != {action}:
        found = {POINTS_TO.get(each, "") for each in wanted}
    if found - {action}:
        seen = ", ".join(f"{name} is {state}" for name, state in states.items())
        raise DoubtError(f"It was read as {problem}, but: {seen or 'all is fine'}.")
    if action == "return_label":
        return ()
    return tuple(
        ItemCount(name=name, quantity=count(job, name, ordered[name]))
        for name in states
    )
