"""The fixed design: code chooses every step, and the model is asked once."""

from collections.abc import Sequence

from resolver.agentic import Message, Request, Stop, ToolCall, ToolResult, tool_call
from resolver.agentic.tool import schema_of
from resolver.designs import Job
from resolver.order_ids import find_order_ids
from resolver.prompts import PROPOSE, ROLE, brief
from resolver.proposals import Proposal, read_proposal

INSTRUCTIONS = f"{ROLE}\nThe shop's records come with the ticket.\n{PROPOSE}"
ORDER_READS = ["get_order", "get_payments", "get_shipment"]
POLICY = tool_call("search_policy", {"query": "damaged wrong late twice", "limit": 4})


def propose(job: Job) -> Proposal | None:
    order_ids = find_order_ids(job.ticket.text)
    job.run.note(f"order IDs in the ticket: {', '.join(order_ids) or 'none'}")
    results = [job.run.call(job.tools, call) for call in reads_for(order_ids[:1])]
    found = [job.run.call(job.tools, call) for call in searches_for(job.ticket.text)]
    return ask_model(job, results, found)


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
    records = [result.value for result in results if result.ok]
    passages = [passage for result in found if result.ok for passage in result.value]
    messages = (
        Message("system", INSTRUCTIONS),
        Message("user", brief(job.ticket, records=records, passages=passages)),
    )
    reply = job.run.ask(job.model, Request(messages, answer_schema=schema_of(Proposal)))
    return read_proposal(job.run.end(Stop.ANSWERED, answer=reply.text))
