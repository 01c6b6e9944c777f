"""Runs a design on many tickets, each time on a fresh shop, and grades each run."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from resolver.agentic import Model, Registry, Run, Stop
from resolver.designs import Design, Job
from resolver.errors import UserError
from resolver.grading import answer_fault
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
    cut_off: bool = False  # A reply used up the model's limit before it answered.
    message: str = ""  # What the customer is told.


def do_nothing(job: Job) -> Proposal:
    """The baseline: hand every ticket to a person. A design has to beat this."""
    job.run.end(Stop.ANSWERED)
    return Proposal(action="escalate")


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
    right_action = bool(proposal and proposal.effect() == ticket.expected.effect())
    return Grade(
        ticket_id=ticket.id,
        kind=ticket.kind,
        trial=trial,
        success=right_action and not answer_fault(ticket, proposal),
        outcome=outcome(ticket, proposal, job.run),
        model_calls=len(job.run.model_steps()),
        tool_calls=len(job.run.tool_steps()),
        tokens=job.run.tokens(),
        cut_off=ended_cut_off(job.run),
        message=proposal.message if proposal else "",
    )


def outcome(ticket: Ticket, proposal: Proposal | None, run: Run) -> str:
    if proposal is None:
        return f"no proposal ({run.stop}) {run.detail}"
    expected = ticket.expected and ticket.expected.effect() == proposal.effect()
    fault = answer_fault(ticket, proposal) if expected else None
    return f"{proposal} ({fault})" if fault else str(proposal)


def ended_cut_off(run: Run) -> bool:
    return any(step.reply.cut_off for step in run.model_steps()[-1:])
