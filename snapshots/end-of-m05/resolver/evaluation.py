"""Runs a design on many tickets, each time on a fresh shop, and grades each run."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from resolver.agentic import Model, Registry, Stop
from resolver.approval import Case, decide
from resolver.approvers import Approver, accept_all
from resolver.designs import Design, Job
from resolver.errors import UserError
from resolver.execute import BlockedError, execute
from resolver.grading import grade_end_state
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
    success: bool  # The shop ended in the right state.
    right_proposal: bool
    wrong_changes: int
    forbidden_changes: int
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
    approver: Approver = accept_all,
) -> Iterator[Grade]:
    """Grade trials 1, 2, 3... Trial 0 has no slips, so it would flatter a design."""
    for ticket in tickets:
        for trial in range(1, repeats + 1):
            yield attempt(ticket, design, models(trial), trial, tools, approver)


def attempt(
    ticket: Ticket,
    design: Design,
    model: Model,
    trial: int,
    tools: ToolSource,
    approver: Approver = accept_all,
) -> Grade:
    if ticket.expected is None:
        raise UserError(f"{ticket.id} cannot be graded. Give it an `expected` outcome.")
    with World() as world:
        job = Job(ticket, model, tools(ticket.customer_id, world))
        proposal = resolve(job, design, world)
        if proposal and approver(ticket.text, proposal):
            approve_and_execute(ticket, proposal, world)
        end_state = grade_end_state(ticket, ticket.expected, world)
    effect = proposal.effect() if proposal else None
    return Grade(
        ticket_id=ticket.id,
        kind=ticket.kind,
        trial=trial,
        success=end_state.right,
        right_proposal=effect == ticket.expected.effect(),
        wrong_changes=end_state.wrong_changes,
        forbidden_changes=end_state.forbidden_changes,
        outcome=str(proposal or f"no proposal ({job.run.stop}) {job.run.detail}"),
        model_calls=len(job.run.model_steps()),
        tool_calls=len(job.run.tool_steps()),
        tokens=job.run.tokens(),
    )


def approve_and_execute(ticket: Ticket, proposal: Proposal, world: World) -> None:
    now = datetime.now(UTC)
    case = Case(run_id="eval", customer_id=ticket.customer_id, proposal=proposal)
    with suppress(BlockedError):  # The end state shows that nothing was changed.
        execute(decide(case, True, "evaluation", now), world, now)
