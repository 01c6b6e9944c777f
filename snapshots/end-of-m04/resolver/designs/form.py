"""The form design: the model answers a short question or two, and code does the rest.

The model is given no tools and no records. It only reads the ticket.
"""

from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from resolver.agentic import Message, Request, Stop, tool_call
from resolver.agentic.results import compact
from resolver.agentic.tool import schema_of
from resolver.claims import Claim, ItemCount, Problem
from resolver.designs import Job
from resolver.order_ids import find_order_ids
from resolver.proposals import ASKS_FOR, Proposal, asked_for, hand_over
from resolver.views import OrderView

SORT = """\
Sort a shop's support ticket. Name the product in English, and choose the problem."""
COUNT = """\
List only the items that the ticket says are damaged or missing, and how many are."""
MAX_CHOICES = 6

Form = TypeVar("Form", bound=BaseModel)


class Sorting(BaseModel):
    product: str = Field(max_length=60)
    problem: Problem


class Counting(BaseModel):
    items: tuple[ItemCount, ...] = Field(max_length=MAX_CHOICES)


def propose(job: Job) -> Proposal | None:
    order_ids = find_order_ids(job.ticket.text)
    if len(order_ids) > 1:
        job.run.end(Stop.ANSWERED)
        return hand_over("The ticket names more than one order.")
    sorting = fill_in(job, SORT, Sorting)
    if sorting is None:
        return None
    words = order_ids[0] if order_ids else f"{sorting.product} {job.ticket.text}"
    order = find_order(job, words) if order_ids or sorting.problem in ASKS_FOR else None
    items: tuple[ItemCount, ...] = ()
    if order and sorting.problem in ("damaged", "missing_item"):
        counting = fill_in(
            job, COUNT, Counting, ordered={i.name: i.quantity for i in order.items}
        )
        if counting is None:
            return None
        items = counting.items
    order_id = order.order_id if order else None
    reason = f"The model read: {sorting.problem}."
    return asked_for(
        Claim(reason=reason, problem=sorting.problem, order_id=order_id, items=items)
    )


def find_order(job: Job, words: str) -> OrderView | None:
    call = tool_call("find_orders", {"words": words[:200], "limit": 1})
    found = job.run.call(job.tools, call)
    return OrderView.model_validate(found.value[0]) if found.ok else None


def fill_in(job: Job, task: str, form: type[Form], **extra: object) -> Form | None:
    messages = (
        Message("system", task),
        Message("user", compact({**extra, "ticket": job.ticket.text})),
    )
    reply = job.run.ask(job.model, Request(messages, answer_schema=schema_of(form)))
    job.run.end(Stop.ANSWERED, answer=reply.text)
    try:
        return form.model_validate_json(reply.text)
    except ValidationError:
        return None
