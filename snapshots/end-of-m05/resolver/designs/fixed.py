"""The fixed design: code chooses every step, and asks the model once an order."""

from resolver.agentic import Message, Request, Stop, ToolCall, ToolResult, tool_call
from resolver.agentic.parallel import read_all
from resolver.agentic.tool import schema_of
from resolver.designs import Job
from resolver.merging import merge_proposals
from resolver.order_ids import find_order_ids
from resolver.prompts import PROPOSE, ROLE, brief
from resolver.proposals import Proposal, read_proposal

INSTRUCTIONS = f"{ROLE}\nThe shop's records come with the ticket.\n{PROPOSE}"
MOST_ORDERS = 5  # The customer's text must not decide how much we spend.
ORDER_READS = ["get_order", "get_payments", "get_shipment"]
POLICY = tool_call("search_policy", {"query": "damaged wrong late twice", "limit": 4})


def propose(job: Job) -> Proposal | None:
    order_ids = find_order_ids(job.ticket.text)
    job.run.note(f"order IDs in the ticket: {', '.join(order_ids) or 'none'}")
    if len(order_ids) > MOST_ORDERS:
        job.run.end(Stop.MAX_TOOL_CALLS, detail=f"More than {MOST_ORDERS} orders.")
        return Proposal(action="escalate", reason="The ticket names too many orders.")
    *records, policy = read_all(job.tools, reads_for(order_ids), job.run)
    if len(order_ids) <= 1:
        return ask_model(job, [*records, policy])
    each = len(ORDER_READS)
    parts = [
        ask_model(job, [*records[start : start + each], policy])
        for start in range(0, len(records), each)
    ]
    merged = merge_proposals(parts)
    job.run.note(f"merged {len(parts)} proposals: {merged}")
    return merged


def reads_for(order_ids: list[str]) -> list[ToolCall]:
    reads = [
        tool_call(name, {"order_id": order_id})
        for order_id in order_ids
        for name in ORDER_READS
    ]
    return [*reads, POLICY]


def ask_model(job: Job, results: list[ToolResult]) -> Proposal | None:
    records = [result.value for result in results if result.ok]
    messages = (
        Message("system", INSTRUCTIONS),
        Message("user", brief(job.ticket, records=records)),
    )
    reply = job.run.ask(job.model, Request(messages, answer_schema=schema_of(Proposal)))
    return read_proposal(job.run.end(Stop.ANSWERED, answer=reply.text))
