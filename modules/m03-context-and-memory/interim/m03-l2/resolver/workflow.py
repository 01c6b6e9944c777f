"""From a ticket to a proposal. Nothing here writes to the shop."""

from resolver.agentic import ModelError, Stop
from resolver.designs import Design, Job
from resolver.errors import UserError
from resolver.messages import in_our_words
from resolver.proposals import Proposal, facts_about, hand_over
from resolver.remedies import decide
from resolver.systems import World


def resolve(job: Job, design: Design, world: World) -> Proposal | None:
    """Let a design work on the job. `job.run` then holds every step that it took."""
    require_customer(job.ticket.customer_id, world)
    try:
        proposal = design(job)
    except ModelError as error:
        job.run.end(Stop.FATAL_ERROR, detail=str(error))
        return None
    if proposal is None or proposal.message:  # A model's own words are taken on trust.
        return proposal
    try:
        facts = facts_about(proposal.order_id, job.ticket.customer_id, world)
    except TimeoutError:
        return hand_over(f"The shop was too slow to check: {proposal}.").with_message()
    return in_our_words(decide(proposal, facts), facts, world.passages())


def require_customer(customer_id: str, world: World) -> None:
    if world.customer(customer_id) is None:
        raise UserError(
            f"The shop has no customer {customer_id}.\n"
            "Find a customer ID with: python -m resolver tickets"
        )
