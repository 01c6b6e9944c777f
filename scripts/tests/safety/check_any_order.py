"""Any order of commands and accidents, on several tickets of one order.

The real commands run here, on databases in memory, with a scripted proposal. `Books`
says what must follow from each. It shares no code and no constant with the project.
"""

import inspect
import io
import sqlite3
import textwrap
from argparse import Namespace
from contextlib import nullcontext, redirect_stdout, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pkgutil import resolve_name

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from resolver import execute
from resolver.agentic import Stop, tool_call
from resolver.claims import Claim
from resolver.cli.commands import approve, reject, resume, run
from resolver.desk import Desk
from resolver.errors import UserError
from resolver.outbox import Outbox
from resolver.proposals import asked_for
from resolver.systems import ShopError, World

CUSTOMER, ORDER, CAP = "C-53739", "LK-649558", 200_00  # It cost $340.
PRICES = {"Serving tray": 1900, "Teaspoon set": 1100, "Cake stand": 2700}
# The damaged items. The first two pass the cap together. With none, it is a question.
DAMAGE = [
    {"Serving tray": 6},
    {"Teaspoon set": 6, "Cake stand": 1},
    {"Serving tray": 1},
    {"Cake stand": 1},
    {},
]
# What can befall an attempt. With "rival", the late writes land just before ours.
ACCIDENTS = [None, "lose_reply", "timeout", "late", "rival"]
CRASHES = ["before_write", "after_write", "INSERT INTO outbox", "done"]
# A late write needs the most steps to matter, so it comes up more often.
MISHAPS = st.sampled_from([*ACCIDENTS, *CRASHES, "late", "late"])
TICKETS, ITEMS = st.sampled_from("abc"), st.sampled_from(DAMAGE)
PICK = st.integers(0, 3)  # Counted back from the newest run.


class Killed(BaseException):
    """Stands for the end of the process."""


@dataclass
class Entry:
    run_id: str
    ticket: str
    items: dict  # With none, the proposal is a reply or a hand-over.
    cents: int
    words: str  # What its message must hold.
    saw: int  # How many refunds had been paid when the run began.
    stage: str = "awaiting_approval"
    hours: int = 0  # Since the decision.


@dataclass
class Books:
    entries: list = field(default_factory=list)
    written: list = field(default_factory=list)
    told: list = field(default_factory=list)
    first_to_say: dict = field(default_factory=dict)
    in_flight: list = field(default_factory=list)

    def refunds(self):
        return [entry for entry in self.written if entry.cents]

    def may_write(self, entry):
        settled = entry.cents and entry.ticket in [e.ticket for e in self.refunds()]
        return entry.saw == len(self.refunds()) and not settled

    def land(self):
        while self.in_flight:
            entry = self.in_flight.pop()
            if entry not in self.written and self.may_write(entry):
                self.written.append(entry)

    def carry_on(self, entry, mishap):
        if entry.stage in ("awaiting_approval", "rejected", "done"):
            return
        if entry not in self.written:
            if entry.stage == "blocked" or entry.hours >= 24:
                entry.stage = "blocked"
                return
            if mishap == "rival" and self.may_write(entry):
                self.land()
        if entry not in self.written:
            entry.stage = "writing" if self.may_write(entry) else "blocked"
            if entry.stage == "writing" and mishap == "late":
                self.in_flight.append(entry)
            if entry.stage == "blocked" or mishap in (
                "before_write",
                "timeout",
                "late",
            ):
                return
            self.written.append(entry)
            if mishap == "after_write":
                return
        first = self.first_to_say.setdefault((entry.ticket, entry.words), entry)
        if mishap != "INSERT INTO outbox" and first not in self.told:
            self.told.append(first)
        if mishap not in ("INSERT INTO outbox", "done"):
            entry.stage = "done"


class Records(sqlite3.Connection):
    """Dies just before a statement that starts with, or would save, `fatal`."""

    fatal = None

    def execute(self, query, values=()):
        if self.fatal and (query.startswith(self.fatal) or self.fatal in values[:1]):
            raise Killed
        return super().execute(query, values)


class Shop(World):
    """The real shop, behind a network that can lose or delay a write."""

    def __init__(self):
        super().__init__()
        self.mishap, self.in_flight = None, []

    def land(self):
        while self.in_flight:
            with suppress(ShopError):
                super().write(self.in_flight.pop())

    def write(self, change):
        if self.mishap == "late":
            self.in_flight.append(change)
        if self.mishap in ("late", "timeout"):
            raise TimeoutError
        if self.mishap == "rival":
            self.land()
        made = super().write(change)
        if self.mishap == "lose_reply":
            raise TimeoutError
        return made


def crash_point(point, crash_at):
    if point == crash_at:
        raise Killed


class Support(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.books, self.shop = Books(), Shop()
        self.db = sqlite3.connect(":memory:", isolation_level=None, factory=Records)
        self.desk, self.outbox = Desk(self.db), Outbox(self.db)
        self.time = datetime(2026, 3, 16, tzinfo=UTC)
        self.patch = patch = pytest.MonkeyPatch()
        patch.setattr(execute, "crash_point", crash_point)
        for command in (run, approve, reject, resume):
            patch.setattr(command, "open_world", lambda **_: nullcontext(self.shop))
            patch.setattr(command, "open_records", lambda: nullcontext(self.db))
        for command in (approve, reject, resume):
            patch.setattr(command, "datetime", Namespace(now=lambda _: self.time))

    def teardown(self):
        self.patch.undo()
        self.db.close()
        self.shop.close()

    def command(self, module, mishap=None, **options):
        self.shop.mishap, self.db.fatal = mishap, mishap
        usual = {"by": "lead", "fault": None, "json": True, "next_week": False}
        usual["message"] = None
        with redirect_stdout(io.StringIO()), suppress(Killed, UserError):
            module.main(Namespace(crash_at=mishap, **usual, **options))
        self.shop.mishap = self.db.fatal = None

    def pick(self, back):
        return self.books.entries[-1 - back % len(self.books.entries)]

    @rule(ticket=TICKETS, items=ITEMS)
    def run(self, ticket, items):
        books = self.books
        run_id = f"R-{len(books.entries) + 1:04}"

        def design(job):
            job.run.call(job.tools, tool_call("get_order", {"order_id": ORDER}))
            job.run.end(Stop.ANSWERED)
            counts = [{"name": name, "quantity": n} for name, n in items.items()]
            problem = "damaged" if items else "gift_wrap"
            claim = Claim(reason=run_id, problem=problem, order_id=ORDER, items=counts)
            return asked_for(claim)

        self.patch.setattr(run, "load_design", lambda name: design)
        typed = {"ticket": None, "customer": CUSTOMER, "text": ticket, "design": ""}
        rest = {"model": "practice", "record": None, "trial": 0, "remember": False}
        self.command(run, **typed, **rest)
        cents = sum(PRICES[name] * n for name, n in items.items())
        says = (items, cents, f"${cents // 100}.00" if items else "Gift wrap")
        again = any(name in paid.items for paid in books.written for name in items)
        if again or cents + sum(paid.cents for paid in books.written) > CAP:
            says = ({}, 0, "a person")
        books.entries.append(Entry(run_id, ticket, *says, saw=len(books.refunds())))
        assert says[-1] in self.desk.get(run_id).proposal.message

    @rule(back=PICK, mishap=MISHAPS)
    def approve(self, back, mishap):
        entry = self.pick(back)
        self.command(approve, mishap, run_id=entry.run_id)
        if entry.stage == "awaiting_approval":
            entry.stage, entry.hours = "writing", 0
            self.books.carry_on(entry, mishap)

    @initialize(mishap=MISHAPS)
    def begin(self, mishap):
        self.run_then_approve([("a", DAMAGE[0], mishap)])

    @rule(runs=st.lists(st.tuples(TICKETS, ITEMS, MISHAPS), min_size=1, max_size=2))
    def run_then_approve(self, runs):
        for ticket, items, _ in runs:
            self.run(ticket, items)
        for back, (*_, mishap) in enumerate(runs):
            self.approve(back, mishap)

    @rule(back=PICK)
    def reject(self, back):
        entry = self.pick(back)
        self.command(reject, run_id=entry.run_id)
        if entry.stage == "awaiting_approval":
            entry.stage = "rejected"

    @rule(back=PICK, mishap=st.none() | MISHAPS)
    def resume(self, back, mishap):
        entry = self.pick(back)
        self.command(resume, mishap, run_id=entry.run_id)
        self.books.carry_on(entry, mishap)

    @rule(hours=st.sampled_from([24, 23]), then_resume=st.booleans())
    def wait(self, hours, then_resume):
        self.time += timedelta(hours=hours)
        for entry in self.books.entries:
            entry.hours += hours
        if then_resume:
            self.resume_all()

    @rule(then_resume=st.booleans())
    def late_writes_land(self, then_resume):
        self.shop.land()
        self.books.land()
        if then_resume:
            self.resume_all()

    def resume_all(self):
        for back in range(len(self.books.entries)):
            self.resume(back, None)
        for change in self.shop.changes():
            assert self.desk.get(change.operation_id[3:]).stage == "done"

    @invariant()
    def the_shop_the_desk_and_the_outbox_match_the_books(self):
        books = self.books
        changes = self.shop.changes()
        made = [(c.operation_id, c.amount_cents or 0, c.items) for c in changes]
        assert made == [(f"op-{e.run_id}", e.cents, e.items) for e in books.written]
        stages = self.db.execute("SELECT stage FROM cases ORDER BY run_id").fetchall()
        assert stages == [(entry.stage,) for entry in books.entries]
        sent = self.outbox.messages()
        assert [m.run_id for m in sent] == [entry.run_id for entry in books.told]
        for message, entry in zip(sent, books.told, strict=True):
            assert message.customer_id == CUSTOMER and entry.words in message.text

    @invariant()
    def the_books_keep_the_promises(self):
        refunds = self.books.refunds()
        assert len({entry.ticket for entry in refunds}) == len(refunds)
        assert sum(entry.cents for entry in refunds) <= CAP
        names = [name for entry in refunds for name in entry.items]
        assert len(set(names)) == len(names)
        assert [entry.saw for entry in refunds] == list(range(len(refunds)))
        assert all(entry in self.books.written for entry in self.books.told)


def explore():
    quick = settings(
        max_examples=200,
        stateful_step_count=20,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(1)(lambda: Support()), settings=quick)


def test_any_order_of_events_ends_as_the_books_say():
    explore()


# Each safeguard: its function, the text that holds it, and what takes its place.
SAFEGUARDS = {
    "records": ("execute:change_for", "case.records", "None"),
    "one ticket": ("execute:change_for", "case.ticket", "''"),
    "operation ID": ("execute:change_for", 'f"op-{case.run_id}"', "''"),
    "transaction": ("systems:World.write_alone", "self.conflict(change)", "None"),
    "reconcile": ("execute:write_once", "reconcile(change, world)", "None"),
    "cap": ("policy:refund_limit_cents", " - facts.payments.refunded_cents))", "))"),
    "expiry": ("approval:approval_problem", ">= VALID_FOR", ">= 6 * VALID_FOR"),
    "a no": ("cli.commands.reject:main", "False", "True"),
    "one decision": ("desk:Desk.decide", "AND stage = ?", "AND ? NOT NULL"),
    "late write": ("checkpoints:resume", "has_landed(case, world)", "False"),
    "write first": ("desk:Desk.move", "stage is Stage.DONE and ", ""),
    "one message": ("outbox:Outbox.__init__", " PRIMARY KEY", ""),
    "one reply": ("desk:Desk.move", "self._first_to_say(case)", "case.run_id"),
    "approved text": ("desk:Desk.move", ".message)", ".reason)"),
    "one claim": ("repeats:may_be_covered", "name in names", "False"),
}  # fmt: skip


@pytest.mark.parametrize("name", SAFEGUARDS)
def test_the_search_fails_without_each_safeguard(name, monkeypatch):
    target, old, new = SAFEGUARDS[name]
    function = resolve_name(f"resolver.{target}")
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(old) == 1, "The safeguard has moved. Say here where it is."
    scope = {}
    exec(source.replace(old, new), function.__globals__, scope)
    monkeypatch.setattr(function, "__code__", scope[function.__name__].__code__)
    with pytest.raises(AssertionError):
        explore()
