"""The kill switch. It is in the database, so it holds everywhere and after restarts."""

from ship_it.store import ledger
from ship_it.store.database import Db


def stopped_by(db: Db) -> str | None:
    row = db.execute("SELECT who FROM stopped").fetchone()
    return row[0] if row else None


def turn(db: Db, stop: bool, who: str) -> None:
    if stop == (stopped_by(db) is not None):
        return
    db.execute("DELETE FROM stopped")
    if stop:
        db.execute("INSERT INTO stopped VALUES (?)", [who])
    ledger.record(db, who, "stopped all work" if stop else "started work again")
