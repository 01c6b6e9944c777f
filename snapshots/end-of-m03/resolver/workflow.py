"""From a ticket to a proposal. Nothing here writes to the shop."""

from resolver.agentic import ModelError, Stop
from resolver.designs import Design, Job
from resolver.errors import UserError
from resolver.message_check import review_message
from resolver.proposals import Proposal
from resolver.review import review
from resolver.systems import World


def resolve(job: Job, design: Design, world: World) -> Proposal | None:
    """Let a design work on the job. `job.run` then holds every step that it took."""
    require_customer(job.ticket.customer_id, world)
    try:
        proposal = design(job)
    except ModelError as error:
        job.run.end(Stop.FATAL_ERROR, detail=str(error))
        return None
    if proposal is None:
        return None
    proposal = review(proposal, job.run, job.ticket.customer_id, world)
    return review_message(proposal, job.run, job.ticket, world).with_message()


def require_customer(customer_id: str, world: World) -> None:
    if world.customer(customer_id) is None:
        raise UserError(
            f"The shop has no customer {customer_id}.\n"
            "Find a customer ID with: python -m resolver tickets"
        )
