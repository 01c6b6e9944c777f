"""The messages that were sent to customers. Here a table stands in for e-mail."""

import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True)
class Sent:
    run_id: str
    customer_id: str
    text: str


class Outbox:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute(
            "CREATE TABLE IF NOT EXISTS outbox (run_id PRIMARY KEY, customer_id, text)"
        )

    def send(self, run_id: str, customer_id: str, text: str) -> None:
        """Send a run's message. The run ID is the key, so a repeat sends nothing."""
        if text:
            query = "INSERT INTO outbox VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            self._db.execute(query, (run_id, customer_id, text))

    def messages(self) -> list[Sent]:
        """Every message, oldest first."""
        rows = self._db.execute("SELECT * FROM outbox ORDER BY rowid")
        return [Sent(*row) for row in rows]
