"""A theatre sells its seats from several ticket offices, which share one database."""

import sqlite3


def book(db: sqlite3.Connection, show: str, seats: int) -> bool:
    """Take this many seats and return True. If too few are left, return False.

    The table is shows(name, seats_left). Other offices may write at any moment.
    Each statement on `db` is saved at once, unless you begin a transaction.
    """
    # One statement checks and writes, so no other office can act in between.
    taken = db.execute(
        "UPDATE shows SET seats_left = seats_left - :seats"
        " WHERE name = :show AND seats_left >= :seats",
        {"show": show, "seats": seats},
    )
    return taken.rowcount == 1
