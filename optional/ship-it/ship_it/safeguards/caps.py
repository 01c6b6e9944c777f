"""Daily caps. What a job may spend is set aside before the job begins."""

from datetime import UTC, datetime

from ship_it.store.database import Db


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def spent(db: Db, unit: str, day: str) -> int:
    query = "SELECT sum(amount) FROM spending WHERE unit = ? AND day = ?"
    return int(db.execute(query, (unit, day)).fetchone()[0] or 0)


def reserve(db: Db, unit: str, key: str, amount: int, cap: int, day: str) -> bool:
    """Set the amount aside, unless the day's total for this unit would pass the cap.

    Return whether the job named `key` may go on. A job may ask again after a crash,
    even on a later day: if it has its amount, it may go on and is not counted again.
    A refusal leaves nothing behind. The caller holds a transaction.
    """
    query = "SELECT 1 FROM spending WHERE unit = ? AND key = ?"
    if db.execute(query, (unit, key)).fetchone():
        return True
    if spent(db, unit, day) + amount > cap:
        return False
    db.execute("INSERT INTO spending VALUES (?, ?, ?, ?)", (unit, key, day, amount))
    return True


def release(db: Db, unit: str, key: str) -> None:
    """Give back what was set aside."""
    db.execute("DELETE FROM spending WHERE unit = ? AND key = ?", (unit, key))


def count(db: Db, unit: str, key: str, amount: int) -> None:
    """Record what a job has spent so far. It is too late to ask the cap."""
    release(db, unit, key)
    db.execute("INSERT INTO spending VALUES (?, ?, ?, ?)", (unit, key, today(), amount))
