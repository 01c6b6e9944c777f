"""Who did what, and when. Lines are added, and their figures are never changed."""

import time
from typing import NamedTuple

from ship_it.store.database import Db

LINES = "SELECT at, who, what, run_id, reason FROM ledger"


class Line(NamedTuple):
    at: float
    who: str
    what: str
    run_id: str
    reason: str


def record(db: Db, who: str, what: str, run_id: str = "", reason: str = "") -> None:
    """Call this in the transaction of the deed, so that neither is saved alone."""
    query = "INSERT INTO ledger SELECT coalesce(max(number), 0) + 1, ?, ?, ?, ?, ?"
    db.execute(f"{query} FROM ledger", (time.time(), who, what, run_id, reason))


def newest(db: Db, most: int, skip: int = 0) -> list[Line]:
    query = f"{LINES} ORDER BY number DESC LIMIT ? OFFSET ?"
    return [Line(*row) for row in db.execute(query, (most, skip))]


def history(db: Db, run_id: str) -> list[Line]:
    query = f"{LINES} WHERE run_id = ? ORDER BY number"
    return [Line(*row) for row in db.execute(query, [run_id])]
