"""Opens the shop's database, and keeps it in step with the practice data."""

import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from resolver.errors import UserError
from resolver.systems.data_file import describe, read_sql
from resolver.systems.data_rules import advice_on, problem_in
from resolver.systems.filling import refill

FORMAT = 2  # Format 1 had no refunded_items.
NO_ITEMS = "CREATE TEMP TABLE refunded_items (operation_id, name, quantity)"


def open_shop(path: Path | None, read_only: bool) -> sqlite3.Connection:
    """Open the database at `path`. With no path, make a fresh one in memory."""
    if path is None:
        db = connect(":memory:")
        db.deserialize(practice_bytes())
        db.execute("PRAGMA query_only = ON" if read_only else "PRAGMA query_only = OFF")
        return db
    db = connect(path.resolve().as_uri() + ("?mode=ro" if read_only else ""))
    try:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise sqlite3.DatabaseError(f"a newer course made {path.name}")
        if version == 0 or not read_only:
            fill(db)
        elif version == 1:  # A reader cannot add the table to the file.
            db.execute(NO_ITEMS)
    except (sqlite3.Error, UserError):
        db.close()
        raise
    return db


def connect(address: str) -> sqlite3.Connection:
    # With isolation_level=None, a transaction starts only where we write BEGIN.
    db = sqlite3.connect(
        address, uri=True, timeout=15, isolation_level=None, check_same_thread=False
    )
    db.execute("PRAGMA foreign_keys = ON")
    return db


def fill(db: sqlite3.Connection) -> None:
    """Bring in what has changed in the two SQL files since the shop last read them."""
    schema, data = read_sql("schema.sql"), read_sql("practice_data.sql")
    with suppress(sqlite3.OperationalError):  # A new shop has no such table yet.
        query = "SELECT 1 FROM last_filled WHERE source = ?"
        if db.execute(query, [schema + data]).fetchall():
            return
    with db:  # Commits at the end, or undoes all on an error.
        refill(db, schema, data)
        db.execute(f"PRAGMA user_version = {FORMAT}")


@cache
def practice_bytes() -> bytes:
    """The practice shop, built once. An evaluation copies it hundreds of times."""
    with closing(connect(":memory:")) as db:
        fill(db)
        db.execute("DROP TABLE last_filled")  # A copy in memory is never filled again.
        db.execute("VACUUM")
        return db.serialize()


def mistake_in_shop(path: Path) -> str | None:
    """The first bad value in a shop on disk, which someone may have edited by hand."""
    if not path.is_file():
        return None
    tables = describe(read_sql("schema.sql"))
    with closing(open_shop(path, read_only=True)) as db:
        db.row_factory = sqlite3.Row
        for name in ("customers", "orders", "items", "payments", "shipments"):
            for row in map(dict, db.execute(f"SELECT * FROM {name}")):
                for column in row.keys() & tables[name].columns:
                    if advice := advice_on(tables[name], column, row[column]):
                        problem = problem_in(tables[name], row, column)
                        return f"Cannot use {path.as_posix()}.\n{problem}\n{advice}"
    return None
