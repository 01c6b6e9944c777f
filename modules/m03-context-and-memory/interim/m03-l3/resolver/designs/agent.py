"""The agent design: the model chooses each step, inside a loop that code controls."""

from resolver.agentic import Agent, Budget
from resolver.agentic.tool import schema_of
from resolver.claims import Claim
from resolver.designs import Job
from resolver.order_ids import find_order_ids
from resolver.prompts import PROPOSE, ROLE, brief
from resolver.proposals import Proposal, read_proposal

INSTRUCTIONS = f"""{ROLE}
If order_ids holds an ID, call get_order with it. If not, use find_orders.
{PROPOSE}"""
BUDGET = Budget()
# Only what the task needs: every schema is sent, and paid for, at every step.
TOOLS = ["find_orders", "get_order", "get_payments", "get_shipment", "search_policy"]


def propose(job: Job) -> Proposal | None:
    tools = job.tools.scoped(TOOLS)
    agent = Agent(job.model, tools, BUDGET, INSTRUCTIONS, schema_of(Claim))
    ticket = brief(job.ticket, order_ids=find_order_ids(job.ticket.text))
    return read_proposal(agent.run(ticket, job.run))
