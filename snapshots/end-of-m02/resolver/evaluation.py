"""Runs a design on many tickets, each time on a fresh shop, and grades each run."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from resolver.agentic import Model, Registry, Stop
from resolver.designs import Design, Job
from resolver.errors import UserError
from resolver.models import ModelForTrial
from resolver.proposals import Proposal
from resolver.systems import World
from resolver.tickets import Ticket
from resolver.wiring import tools_for
from resolver.workflow import resolve

ToolSource = Callable[[str, World], Registry]


@dataclass(frozen=True, slots=True)
class Grade:
    ticket_id: str
    kind: str
    trial: int
    success: bool
    outcome: str  # The proposal, or why there was none.
    model_calls: int
    tool_calls: int
    tokens: int


def do_nothing(job: Job) -> Proposal:
    """The baseline: reply without looking. A design has to beat this to be of use."""
    job.run.end(Stop.ANSWERED)
    return Proposal(action="reply")


def evaluate(
    tickets: Iterable[Ticket],
    design: Design,
    models: ModelForTrial,
    repeats: int = 3,
    tools: ToolSource = tools_for,
) -> Iterator[Grade]:
    """Grade trials 1, 2, 3... Trial 0 has no slips, so it would flatter a design."""
    for ticket in tickets:
        for trial in range(1, repeats + 1):
            yield attempt(ticket, design, models(trial), trial, tools)


def attempt(
    ticket: Ticket, design: Design, model: Model, trial: int, tools: ToolSource
) -> Grade:
    if ticket.expected is None:
        raise UserError(f"{ticket.id} cannot be graded. Give it an `expected` outcome.")
    with World() as world:
        job = Job(ticket, model, tools(ticket.customer_id, world))
        proposal = resolve(job, design, world)
    return Grade(
        ticket_id=ticket.id,
        kind=ticket.kind,
        trial=trial,
        success=proposal is not None and proposal.effect() == ticket.expected.effect(),
        outcome=str(proposal or f"no proposal ({job.run.stop}) {job.run.detail}"),
        model_calls=len(job.run.model_steps()),
        tool_calls=len(job.run.tool_steps()),
        tokens=job.run.tokens(),
    )
