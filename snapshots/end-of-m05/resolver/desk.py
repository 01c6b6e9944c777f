"""Keeps each case on disk, so that it can wait for a person as long as it must."""

import sqlite3
from datetime import datetime

from pydantic import ValidationError

from resolver.approval import Case, Stage, decide, fingerprint, reworded
from resolver.errors import UserError
from resolver.outbox import Outbox


class Desk:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._outbox = db, Outbox(db)
        db.execute("CREATE TABLE IF NOT EXISTS cases (run_id PRIMARY KEY, stage, body)")
        db.execute(
            "CREATE TABLE IF NOT EXISTS replies"
            " (ticket, text, run_id, PRIMARY KEY (ticket, text))"
        )

    def submit(self, case: Case) -> Case:
        row = (case.run_id, case.stage, case.model_dump_json())
        self._db.execute("INSERT INTO cases VALUES (?, ?, ?)", row)
        return case

    def find(self, run_id: str) -> Case | None:
        query = "SELECT body FROM cases WHERE run_id = ?"
        row = self._db.execute(query, [run_id]).fetchone()
        try:
            return Case.model_validate_json(row[0]) if row else None
        except ValidationError:
            raise UserError(
                f"Cannot read {run_id}. Later code saved it, or it was edited.\n"
                "Go on to that code, or undo the edit. Keep work/: it says what was "
                "done."
            ) from None

    def get(self, run_id: str) -> Case:
        case = self.find(run_id)
        if case is None:
            raise UserError(
                f"No run {run_id} has put a proposal up for approval.\n"
                "The command `runs` lists them."
            )
        return case

    def decide(
        self,
        run_id: str,
        approved: bool,
        by: str,
        now: datetime,
        message: str | None = None,
    ) -> Case:
        """Record a decision. If two people decide at once, only the first counts."""
        case = self.get(run_id)
        if message is not None:
            case = reworded(case, message)
        case = decide(case, approved, by, now)
        # One statement checks and changes, so that nobody can slip in between.
        changed = self._db.execute(
            "UPDATE cases SET stage = ?, body = ? WHERE run_id = ? AND stage = ?",
            (case.stage, case.model_dump_json(), run_id, Stage.AWAITING_APPROVAL),
        )
        if changed.rowcount == 0:
            raise UserError(
                f"{run_id} was already decided, and is {self.get(run_id).stage}.\n"
                f"The command `trace {run_id}` shows where it stands."
            )
        return case

    def move(self, case: Case, stage: Stage, detail: str = "") -> Case:
        """Save the case's new stage. One that is done stays done.

        DONE means that the change was made, so only then is the customer told. The
        message goes first: after a crash here the case is not done, and is resumed.
        """
        if stage is Stage.DONE and is_as_approved(case):
            sender = self._first_to_say(case)
            self._outbox.send(sender, case.customer_id, case.proposal.message)
            if sender != case.run_id:
                case = case.model_copy(update={"repeat_of": sender})
        # Saving a stage again means that an attempt ended with no answer.
        first = case.stage is Stage.APPROVED or (
            case.first_attempt and stage is not case.stage
        )
        moved = case.model_copy(
            update={"stage": stage, "detail": detail, "first_attempt": first}
        )
        self._db.execute(
            "UPDATE cases SET stage = ?, body = ? WHERE run_id = ? AND stage != ?",
            (stage, moved.model_dump_json(), case.run_id, Stage.DONE),
        )
        return self.get(case.run_id)

    def _first_to_say(self, case: Case) -> str:
        """The first run that gave this ticket these words. The outbox knows its ID."""
        key = (case.ticket, case.proposal.message)
        if not all(key):
            return case.run_id
        query = "INSERT INTO replies VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self._db.execute(query, (*key, case.run_id))
        query = "SELECT run_id FROM replies WHERE ticket = ? AND text = ?"
        return str(self._db.execute(query, key).fetchone()[0])


def is_as_approved(case: Case) -> bool:
    yes = case.decision
    return yes is not None and yes.approved and yes.fingerprint == fingerprint(case)
