"""From a ticket to a proposal. It runs in a helper, and cannot write to the shop."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import uuid4

from resolver.agentic import Model, Registry, Reply, Request, Run, ToolCall, ToolResult
from resolver.designs import DEFAULT_DESIGN, Job, load_design
from resolver.errors import UserError
from resolver.models import choose_model
from resolver.proposals import Proposal, hand_over
from resolver.report import Report, make_report
from resolver.systems import Statement
from resolver.tickets import Ticket
from resolver.wiring import tools_for
from resolver.workflow import resolve
from ship_it.safeguards import caps
from ship_it.store.database import Store


class Timing(NamedTuple):
    name: str
    start: int  # Nanoseconds.
    end: int


class MeteredRun(Run):
    """It times each call, and counts its tokens where a kill cannot lose them."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.key, self.timings = store, uuid4().hex, list[Timing]()

    def count(self, tokens: int) -> None:
        with self.store.transaction() as db:
            caps.count(db, "tokens", self.key, tokens)

    def ask(self, model: Model, request: Request) -> Reply:
        self.count(self.tokens() + request.tokens())  # We may be killed while we wait.
        start = time.time_ns()
        try:
            return super().ask(model, request)
        finally:
            self.timings.append(Timing("chat", start, time.time_ns()))
            self.count(self.tokens())

    def call(self, registry: Registry, call: ToolCall) -> ToolResult:
        start, result = time.time_ns(), super().call(registry, call)
        # A model can put any words in a tool's name, so only our own are kept.
        name = call.name if len(registry.scoped([call.name])) else "unknown"
        self.timings.append(Timing(f"execute_tool {name}", start, time.time_ns()))
        return result


@dataclass(frozen=True)
class Findings:
    proposal: Proposal | None = None  # None only if our own machinery failed.
    report: Report | None = None
    statements: dict[str, Statement | None] = field(default_factory=dict)
    timings: list[Timing] = field(default_factory=list)
    problem: str = ""  # What failed.


Investigate = Callable[[Store, Ticket], Findings]


def investigate(store: Store, ticket: Ticket, model: Model | None = None) -> Findings:
    name, run = store.settings.model, MeteredRun(store)
    try:
        with store.shop_to_read() as world:
            if world.customer(ticket.customer_id) is None:
                return to_a_person(f"The shop has no customer {ticket.customer_id}.")
            # Read before the model does, so that any later change counts as news.
            statements = world.statements(ticket.customer_id)
            tools = tools_for(ticket.customer_id, world)
            job = Job(ticket, model or choose_model(name)(0), tools, run)
            proposal = resolve(job, load_design(DEFAULT_DESIGN), world)
    except UserError as error:
        return Findings(problem=str(error).splitlines()[0])
    report = make_report(job, proposal, DEFAULT_DESIGN, name)
    return Findings(proposal, report, statements, run.timings, run.detail)


def to_a_person(reason: str) -> Findings:
    return Findings(hand_over(reason).with_message())
