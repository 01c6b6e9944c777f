"""Checks a proposal against the shop's records. No words in a result can sway it."""

from resolver.agentic import Run
from resolver.proposals import Proposal
from resolver.systems import World


def review(proposal: Proposal, run: Run, customer_id: str, world: World) -> Proposal:
    """The proposal if it stands. If not, a proposal to hand the ticket to a person."""
    if proposal.order_id and proposal.order_id not in orders_seen(run):
        problem: str | None = f"no tool returned {proposal.order_id} in this run"
    else:
        problem = objection(proposal, customer_id, world)
    if problem is None:
        run.note(f"review accepts: {proposal}")
        return proposal
    run.note(f"review refuses {proposal}: {problem}", ok=False)
    return Proposal(action="escalate", reason=f"Refused {proposal}: {problem}.")


def orders_seen(run: Run) -> set[str]:
    """The IDs of the orders that tools returned in this run.

    A result is one record or a list of them, and only a record's `order_id` field
    counts. An ID in an argument, an error or somebody's note is just words.
    """
    seen = set()
    for step in run.tool_steps():
        value = step.result.value
        for record in value if isinstance(value, list) else [value]:
            if isinstance(record, dict) and "order_id" in record:
                seen.add(record["order_id"])
    return seen


def objection(proposal: Proposal, customer_id: str, world: World) -> str | None:
    """Why the records and the policy rule this out now, or None if they allow it."""
    return proposal.objection(customer_id, world)
