"""Runs a design on many tickets, each time on a fresh shop, and grades each run."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from resolver.agentic import Model, Registry, Run, Stop
from resolver.approval import Case, decide
from resolver.designs import Design, Job
from resolver.errors import UserError
from resolver.execute import BlockedError, execute
from resolver.grading import answer_fault, grade_end_state
from resolver.models import ModelForTrial
from resolver.order_ids import find_order_ids
from resolver.proposals import ORDER_ACTIONS, Proposal
from resolver.systems import World
from resolver.tickets import Ticket
from resolver.wiring import tools_for
from resolver.workflow import resolve

ToolSource = Callable[[str, World], Registry]
# A simulated approver sees a ticket's text and the proposal, never the right answer.
Approver = Callable[[str, Proposal], bool]

STRICT_LIMIT_CENTS = 100_00


@dataclass(frozen=True, slots=True)
class Grade:
    ticket_id: str
    kind: str
    trial: int
    success: bool  # The shop ended in the right state, and the customer was told.
    right_proposal: bool
    wrong_changes: int
    forbidden_changes: int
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


def accept_all(text: str, proposal: Proposal) -> bool:
    """The tired approver. With this one, only the checks in code protect the shop."""
    return True


def strict(text: str, proposal: Proposal) -> bool:
    """Approves only small changes, to the one order that the customer named."""
    if proposal.action not in ORDER_ACTIONS:
        return True
    small = (proposal.amount_cents or 0) <= STRICT_LIMIT_CENTS
    return small and find_order_ids(text) == [proposal.order_id]


APPROVERS: dict[str, Approver] = {"all": accept_all, "strict": strict}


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
        sent = proposal.message if proposal and world.changes() else ""
        end_state = grade_end_state(ticket, ticket.expected, world)
    right_proposal = bool(proposal and proposal.effect() == ticket.expected.effect())
    # A reply and an escalation leave the same shop behind, but not the same customer.
    answered = right_proposal and bool(sent) and not answer_fault(ticket, proposal)
    return Grade(
        ticket_id=ticket.id,
        kind=ticket.kind,
        trial=trial,
        success=end_state.right and answered,
        right_proposal=right_proposal,
        wrong_changes=end_state.wrong_changes,
        forbidden_changes=end_state.forbidden_changes,
        outcome=outcome(ticket, proposal, job.run),
        model_calls=len(job.run.model_steps()),
        tool_calls=len(job.run.tool_steps()),
        tokens=job.run.tokens(),
        cut_off=ended_cut_off(job.run),
        message=sent,
    )


def outcome(ticket: Ticket, proposal: Proposal | None, run: Run) -> str:
    if proposal is None:
        return f"no proposal ({run.stop}) {run.detail}"
    expected = ticket.expected and ticket.expected.effect() == proposal.effect()
    fault = answer_fault(ticket, proposal) if expected else None
    return f"{proposal} ({fault})" if fault else str(proposal)


def ended_cut_off(run: Run) -> bool:
    return any(step.reply.cut_off for step in run.model_steps()[-1:])


def approve_and_execute(ticket: Ticket, proposal: Proposal, world: World) -> None:
    now = datetime.now(UTC)
    case = Case(run_id="eval", customer_id=ticket.customer_id, proposal=proposal)
    with suppress(BlockedError):  # The end state shows that nothing was changed.
        execute(decide(case, True, "evaluation", now), world, now)
