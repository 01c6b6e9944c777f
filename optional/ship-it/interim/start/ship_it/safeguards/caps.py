"""Counts what is spent each day. For now, it refuses nothing."""

from datetime import UTC, datetime

from ship_it.store.database import Db


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def spent(db: Db, unit: str, day: str) -> int:
    query = "SELECT sum(amount) FROM spending WHERE unit = ? AND day = ?"
    return int(db.execute(query, (unit, day)).fetchone()[0] or 0)


def reserve(db: Db, unit: str, key: str, amount: int, cap: int, day: str) -> bool:
    query = "INSERT INTO spending VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
    db.execute(query, (unit, key, day, amount))
    return True


def release(db: Db, unit: str, key: str) -> None:
    """Give back what was set aside."""
    db.execute("DELETE FROM spending WHERE unit = ? AND key = ?", (unit, key))


def count(db: Db, unit: str, key: str, amount: int) -> None:
    """Record what a job has spent so far. It is too late to ask the cap."""
    release(db, unit, key)
    db.execute("INSERT INTO spending VALUES (?, ?, ?, ?)", (unit, key, today(), amount))
