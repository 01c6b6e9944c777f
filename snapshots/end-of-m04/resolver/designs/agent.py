"""The agent design: the model chooses each step, inside a loop that code controls."""

from resolver.agentic import Agent, Budget
from resolver.agentic.tool import schema_of
from resolver.designs import Job
from resolver.prompts import PROPOSE, ROLE, brief
from resolver.proposals import Proposal, read_proposal

INSTRUCTIONS = f"{ROLE}\nUse the tools to read the records and the policy.\n{PROPOSE}"
BUDGET = Budget()
# Only what the task needs: every schema is sent, and paid for, at every step.
TOOLS = [
    "find_orders",
    "get_order",
    "get_payments",
    "get_shipment",
    "search_policy",
    "recall_notes",
]


def propose(job: Job) -> Proposal | None:
    tools = job.tools.scoped(TOOLS)
    agent = Agent(job.model, tools, BUDGET, INSTRUCTIONS, schema_of(Proposal))
    return read_proposal(agent.run(brief(job.ticket), job.run))
