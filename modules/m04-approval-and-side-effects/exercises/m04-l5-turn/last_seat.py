"""A theatre sells its seats from several ticket offices, which share one database."""

import sqlite3


def book(db: sqlite3.Connection, show: str, seats: int) -> bool:
    """Take this many seats and return True. If too few are left, return False.

    The table is shows(name, seats_left). Other offices may write at any moment.
    Each statement on `db` is saved at once, unless you begin a transaction.
    """
    # TODO: this checks before it writes, yet the last seat was sold twice. Why?
    query = "SELECT seats_left FROM shows WHERE name = ?"
    [(left,)] = db.execute(query, [show]).fetchall()
    if left < seats:
        return False
    db.execute("UPDATE shows SET seats_left = ? WHERE name = ?", [left - seats, show])
    return True
