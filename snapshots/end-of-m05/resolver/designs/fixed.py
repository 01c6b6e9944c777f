"""The fixed design: code chooses every step, and asks the model once an order."""

from collections.abc import Sequence
from functools import partial

from resolver.agentic import (
    Budget,
    ErrorKind,
    Message,
    Request,
    Stop,
    ToolCall,
    ToolResult,
    tool_call,
)
from resolver.agentic.parallel import read_all
from resolver.agentic.run import Halt
from resolver.agentic.tool import schema_of
from resolver.claims import Claim
from resolver.designs import Design, Job, Split
from resolver.order_ids import find_order_ids
from resolver.prompts import PROPOSE, ROLE, brief
from resolver.proposals import Proposal, read_proposal

INSTRUCTIONS = f"{ROLE}\nThe shop's records come with the ticket.\n{PROPOSE}"
BUDGET = Budget()
MOST_ORDERS = 5  # The customer's text must not decide how much we spend.
ORDER_READS = ["get_order", "get_payments", "get_shipment"]
POLICY = tool_call("search_policy", {"query": "damaged wrong late twice", "limit": 4})


def propose(job: Job) -> Proposal | None:
    order_ids = find_order_ids(job.ticket.text)
    job.run.note(f"order IDs in the ticket: {', '.join(order_ids) or 'none'}")
    if len(order_ids) > MOST_ORDERS:
        job.run.end(Stop.MAX_TOOL_CALLS, detail=f"More than {MOST_ORDERS} orders.")
        return Proposal(action="escalate", reason="The ticket names too many orders.")
    reads, searches = reads_for(order_ids), searches_for(job.ticket.text)
    if halt := over_budget(job, reads + searches):
        job.run.end(halt.stop, detail=halt.detail)
        return None
    *records, policy = read_all(job.tools, reads, job.run)
    found = [job.run.call(job.tools, call) for call in searches]
    if len(order_ids) <= 1:
        return ask_model(job, [*records, policy], found)
    parts: dict[str, Design] = {}
    for order_id in order_ids:
        own, records = records[: len(ORDER_READS)], records[len(ORDER_READS) :]
        parts[order_id] = partial(ask_model, results=[*own, policy], found=found)
    return Split(action="escalate", parts=parts)


def reads_for(order_ids: list[str]) -> list[ToolCall]:
    reads = [
        tool_call(name, {"order_id": order_id})
        for order_id in order_ids
        for name in ORDER_READS
    ]
    return [*reads, POLICY]


def searches_for(text: str) -> list[ToolCall]:
    """A question may need any passage of the policy, so search with its own words."""
    if find_order_ids(text) and "?" not in text:
        return []
    return [tool_call("search_policy", {"query": text[:200], "limit": 3})]


def ask_model(
    job: Job, results: list[ToolResult], found: Sequence[ToolResult] = ()
) -> Proposal | None:
    if halt := failed_read([*results, *found]) or BUDGET.before_step(job.run):
        job.run.end(halt.stop, detail=halt.detail)
        return None
    records = [result.value for result in results if result.ok]
    passages = [passage for result in found if result.ok for passage in result.value]
    messages = (
        Message("system", INSTRUCTIONS),
        Message("user", brief(job.ticket, records=records, passages=passages)),
    )
    reply = job.run.ask(job.model, Request(messages, answer_schema=schema_of(Claim)))
    return read_proposal(job.run.end(Stop.ANSWERED, answer=reply.text))


def failed_read(results: list[ToolResult]) -> Halt | None:
    """A denial is an answer. A read that broke leaves us guessing, so stop."""
    for result in results:
        if result.fatal or result.kind not in (None, ErrorKind.DENIED):
            return Halt(Stop.FATAL_ERROR, str(result.error))
    return None


def over_budget(job: Job, calls: list[ToolCall]) -> Halt | None:
    """Code knows all its calls in advance, so it can ask before it makes any."""
    most = BUDGET.max_tool_calls
    if len(job.run.tool_steps()) + len(calls) > most:
        return Halt(Stop.MAX_TOOL_CALLS, f"It needs more than {most} calls.")
    return BUDGET.before_step(job.run)
