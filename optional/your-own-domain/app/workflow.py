"""A request's whole way, kept on disk. The commands, `eval` and the tests use it."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from app import agent, domain
from app.adapter import World
from app.trace import Trace
from resolver import checkpoints
from resolver.agentic import Model
from resolver.approval import Case, Stage
from resolver.desk import Desk, is_as_approved
from resolver.errors import UserError
from resolver.outbox import Outbox


class Workflow(Desk):
    """A desk that also asks the model, checks who decides, and keeps a trace."""

    def __init__(self, db: sqlite3.Connection, system: domain.System) -> None:
        super().__init__(db)
        self.system, self.trace, self.outbox = system, Trace(db), Outbox(db)

    def cases(self) -> list[Case]:
        rows = self._db.execute("SELECT run_id FROM cases ORDER BY rowid").fetchall()
        return [self.get(request_id) for (request_id,) in rows]

    def propose(self, request_id: str, user: str, text: str, model: Model) -> Case:
        """A request that arrives again keeps its first proposal."""
        if not self.find(request_id):
            self.trace.add(request_id, "request", f"{user}: {text}")
            run = agent.ask(user, text, model, self.system)
            self.trace.add_run(request_id, run)
            with self.noting_refusal(request_id):
                case = agent.case_for(request_id, user, run, self.system)
            with suppress(sqlite3.IntegrityError), self.transaction():
                self.submit(case)  # It fails if another process was first.
                self.trace.add(request_id, "records", json.dumps(case.records))
                self.trace.add(request_id, "proposal", json.dumps(case.proposal.action))
        case = self.get(request_id)
        if case.customer_id != user:
            raise UserError(f"{request_id} is someone else's request. Use a new ID.")
        return case

    def approvers(self, case: Case) -> list[str]:
        """Those whom the domain names, but never the person who asked."""
        named = domain.approvers(case.customer_id, case.proposal.chosen, self.system)
        asker = case.customer_id.strip().casefold()
        return sorted(name for name in named if name.strip().casefold() != asker)

    def decide(
        self,
        run_id: str,
        approved: bool,
        by: str,
        now: datetime,
        message: str | None = None,
    ) -> Case:
        allowed = self.approvers(self.get(run_id))
        with self.noting_refusal(run_id):
            if by not in allowed:
                others = ", ".join(allowed) or "nobody"
                raise UserError(f"{by} may not decide on {run_id}. Who may: {others}.")
            with self.transaction():
                case = super().decide(run_id, approved, by, now, message)
                self.trace.add(run_id, case.stage, f"by {by}")
        return case

    def resume(self, request_id: str, crash_at: str | None = None) -> Case:
        world = World(self.system, self.get(request_id).proposal)
        return checkpoints.resume(request_id, self, world, datetime.now(UTC), crash_at)

    def move(self, case: Case, stage: Stage, detail: str = "") -> Case:
        """The message is written only when the change is known to be made."""
        receipt = self.system.find(detail) if stage is Stage.DONE else None
        with self.transaction():
            if self.get(case.run_id).stage is not Stage.DONE:
                self.trace.add(case.run_id, stage, detail)
                if stage is Stage.DONE and is_as_approved(case):
                    text = fill(case.proposal.draft, receipt or {})
                    self.outbox.send(case.run_id, case.customer_id, text)
                    self.trace.add(case.run_id, "message", text)
            return super().move(case, stage, detail)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A step and its line in the trace are saved together, or not at all."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def noting_refusal(self, request_id: str) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.trace.add(request_id, "refused", str(error))
            raise


def fill(draft: str, receipt: domain.Receipt) -> str:
    return re.sub(r"<(\w+)>", lambda blank: str(receipt.get(blank[1], blank[0])), draft)


@contextmanager
def open_workflow(
    folder: Path, open_system: Callable[[Path], domain.System]
) -> Iterator[Workflow]:
    folder.mkdir(exist_ok=True)
    db = sqlite3.connect(folder / "desk.db", timeout=15, isolation_level=None)
    with closing(db), closing(open_system(folder)) as system:
        yield Workflow(db, system)
