"""From a ticket to a proposal. Nothing here writes to the shop."""

from contextlib import suppress

from resolver.agentic import Budget, ModelError, Run, Stop
from resolver.agentic.run import ModelStep
from resolver.designs import Design, Job, Split
from resolver.errors import UserError
from resolver.merging import merge_proposals
from resolver.messages import in_our_words
from resolver.order_ids import find_order_ids
from resolver.prompts import once_more
from resolver.proposals import (
    MAX_MESSAGE_CHARS,
    Proposal,
    facts_about,
    hand_over,
    read_proposal,
)
from resolver.remedies import decide
from resolver.repeats import further_claim
from resolver.review import itemised, review
from resolver.systems import World
from resolver.triage import needs_a_person


def resolve(job: Job, design: Design, world: World) -> Proposal | None:
    """Let a design work on the job. `job.run` then holds every step that it took.

    There is always a proposal, unless the model's server or a tool broke down.
    """
    require_customer(job.ticket.customer_id, world)
    if for_a_person := triage(job, world):
        return for_a_person.with_message()
    proposal = ask(job, design)
    if isinstance(proposal, Split):
        return resolve_parts(job, proposal, world)
    try:
        return proposal and checked(proposal, job, world)
    except TimeoutError:
        return hand_over(f"The shop was too slow to check: {proposal}.").with_message()


def checked(proposal: Proposal, job: Job, world: World) -> Proposal:
    """What code makes of a design's proposal. Any step may hand it to a person."""
    customer_id = job.ticket.customer_id
    facts = facts_about(proposal.order_id, customer_id, world)
    proposal = further_claim(proposal, facts, world) or decide(proposal, facts)
    proposal = review(proposal, job.run, customer_id, world)
    proposal = itemised(proposal, facts)
    return in_our_words(proposal, facts, world.passages())


def triage(job: Job, world: World) -> Proposal | None:
    """A hand-over, if the ticket is for a person whatever a model may make of it."""
    reason = needs_a_person(job.ticket.text)
    if reason is None:
        return None
    job.run.note("triage: this ticket is for a person")
    job.run.end(Stop.ANSWERED)
    theirs = world.statements(job.ticket.customer_id)
    named = [each for each in find_order_ids(job.ticket.text) if each in theirs]
    return hand_over(reason, next(iter(named), None))


def ask(job: Job, design: Design) -> Proposal | None:
    """The design's proposal. A bad answer gets one more try, and then a person."""
    run = job.run
    try:
        if proposal := design(job):
            return proposal
    except ModelError as error:
        proposal = None
        run.end(Stop.FATAL_ERROR, detail=str(error))
    if answered_badly(run):
        proposal = second_try(job)
    elif run.stop is Stop.FATAL_ERROR:
        return None  # Something broke down, so the ticket can be run again later.
    return proposal or hand_over(f"The model gave no usable answer. {run.detail}")


def answered_badly(run: Run) -> bool:
    """The model did reply, but with no proposal: with prose, say, or with nothing."""
    if run.stop is Stop.FATAL_ERROR:
        return any(isinstance(step, ModelStep) for step in run.steps[-1:])
    return run.stop is Stop.ANSWERED and bool(run.model_steps())


def second_try(job: Job) -> Proposal | None:
    run, last = job.run, job.run.model_steps()[-1]
    if last.reply.retried or Budget().before_step(run):
        return None
    with suppress(ModelError):
        reply = run.ask(job.model, once_more(last))
        return read_proposal(run.end(Stop.ANSWERED, answer=reply.text))
    return None


def resolve_parts(job: Job, split: Split, world: World) -> Proposal | None:
    """Each part is decided and reviewed like a whole ticket. Then they are merged."""
    parts: list[Proposal | None] = []
    for order_id, design in split.parts.items():
        part = resolve(job, design, world)
        if part is None:
            return None
        # An answer about some other order leaves this one unanswered.
        parts.append(part if part.order_id in (order_id, None) else None)
    merged = with_replies(merge_proposals(parts), parts).with_message()
    job.run.note(f"merged {len(parts)} proposals: {merged}")
    return merged


def with_replies(merged: Proposal, parts: list[Proposal | None]) -> Proposal:
    """One action is taken, but the customer hears about each of their orders."""
    if merged.action == "escalate":
        return merged
    message = " ".join(dict.fromkeys(part.message for part in parts if part))
    if len(message) > MAX_MESSAGE_CHARS:
        return hand_over("The answers are too long for one message.")
    return merged.but(message=message)


def require_customer(customer_id: str, world: World) -> None:
    if world.customer(customer_id) is None:
        raise UserError(
            f"The shop has no customer {customer_id}.\n"
            "Find a customer ID with: python -m resolver tickets"
        )
