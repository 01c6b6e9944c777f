"""The team design: an investigator reads the records, then a resolver proposes.

Each has its own tools. They share one run, and so one budget. Code does the one
handover, so they cannot pass the ticket back and forth.
"""

from typing import Any

from pydantic import BaseModel, ValidationError

from resolver.agentic import Agent, Budget, Stop
from resolver.agentic.tool import schema_of
from resolver.claims import Claim
from resolver.designs import Job
from resolver.prompts import PROPOSE, ROLE, brief
from resolver.proposals import Proposal, read_proposal

INVESTIGATE = f"""{ROLE}
Use the tools to find the records that this ticket is about. Decide nothing.
Answer with JSON only: {{"summary": one sentence, "records": [the records, copied]}}"""
RESOLVE = f"{ROLE}\nA colleague found the records. Look up the policy.\n{PROPOSE}"

INVESTIGATOR_TOOLS = [
    "find_orders",
    "get_order",
    "get_payments",
    "get_shipment",
    "recall_notes",
]
RESOLVER_TOOLS = ["search_policy"]
BUDGET = Budget()


class Findings(BaseModel):
    """The handover. A model wrote it, so it is data and never evidence."""

    summary: str
    records: list[dict[str, Any]]


def investigator(job: Job) -> Agent:
    tools = job.tools.scoped(INVESTIGATOR_TOOLS)
    return Agent(job.model, tools, BUDGET, INVESTIGATE, schema_of(Findings))


def resolver(job: Job) -> Agent:
    tools = job.tools.scoped(RESOLVER_TOOLS)
    return Agent(job.model, tools, BUDGET, RESOLVE, schema_of(Claim))


def propose(job: Job) -> Proposal | None:
    """Run the investigator and then the resolver, both on `job.run`.

    There is no proposal, and the resolver is not asked, if there are no findings.
    """
    investigator(job).run(brief(job.ticket), job.run)
    findings = read_findings(job)
    if findings is None:
        return None
    handover = brief(job.ticket, summary=findings.summary, records=findings.records)
    return read_proposal(resolver(job).run(handover, job.run))


def read_findings(job: Job) -> Findings | None:
    if job.run.stop is not Stop.ANSWERED:
        return None
    try:
        findings = Findings.model_validate_json(job.run.answer)
    except ValidationError:
        job.run.note("the investigator's answer is not findings", ok=False)
        return None
    job.run.note(f"handover to the resolver: {len(findings.records)} record(s)")
    return findings
