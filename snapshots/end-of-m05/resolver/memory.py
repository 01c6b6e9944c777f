"""Notes that outlive a run. Each has one customer, a source and a last day."""

import sqlite3
import weakref
from dataclasses import dataclass
from datetime import date, timedelta

from resolver.agentic import tool

KEEP_DAYS = 90
LONGEST_NOTE = 300  # Characters.
MOST_NOTES = 5  # In one recall.


@dataclass(frozen=True)
class Note:
    text: str
    source: str  # Where the words came from, so that a bad note can be traced.
    expires_on: str  # From this day on, it is no longer recalled.


class Memory:
    def __init__(self, db: sqlite3.Connection | None = None) -> None:
        """With no database, it starts empty and lasts as long as this object."""
        if db is None:
            db = sqlite3.connect(":memory:", check_same_thread=False)
            weakref.finalize(self, db.close)
        self._db = db
        db.execute(
            "CREATE TABLE IF NOT EXISTS notes"
            " (n INTEGER PRIMARY KEY, customer_id, text, source, expires_on)"
        )

    def remember(self, customer_id: str, text: str, source: str, today: date) -> Note:
        expires_on = today + timedelta(days=KEEP_DAYS)
        note = Note(text[:LONGEST_NOTE], source, expires_on.isoformat())
        self._db.execute(
            "INSERT INTO notes VALUES (NULL, ?, ?, ?, ?)",
            (customer_id, note.text, note.source, note.expires_on),
        )
        # Copies would push other notes out of a recall. Keep the newest of each.
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute(
            "DELETE FROM notes WHERE customer_id = ? AND n NOT IN (SELECT max(n)"
            " FROM notes WHERE customer_id = ? GROUP BY lower(trim(text)))",
            (customer_id, customer_id),
        )
        return note

    def recall(self, customer_id: str, today: date) -> list[Note]:
        """This customer's unexpired notes, newest first, and at most MOST_NOTES."""
        rows = self._db.execute(
            "SELECT text, source, expires_on FROM notes"
            " WHERE customer_id = ? AND expires_on > ? ORDER BY n DESC LIMIT ?",
            (customer_id, today.isoformat(), MOST_NOTES),
        )
        return [Note(*row) for row in rows]

    def erase(self, customer_id: str) -> int:
        """Delete all of this customer's notes, expired or not. Returns how many."""
        self._db.execute("PRAGMA secure_delete = ON")  # Overwrite the text too.
        query = "DELETE FROM notes WHERE customer_id = ?"
        return self._db.execute(query, [customer_id]).rowcount


# Notes reach the model as a tool's result, like any other data. They never go
# into its instructions, and they are never evidence for a proposal.
@tool
def recall_notes(*, customer_id: str, memory: Memory, today: date) -> list[Note]:
    """Recall notes from this customer's earlier tickets. They are claims, not facts."""
    return memory.recall(customer_id, today)
