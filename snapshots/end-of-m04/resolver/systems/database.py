"""Opens the shop's database, and fills a new one with the practice data."""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

FORMAT = 1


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
        if version == 0:
            fill(db)
        elif not read_only:  # An older file gains the tables that it lacks.
            schema = Path(__file__).with_name("schema.sql")
            db.executescript(schema.read_text(encoding="utf-8-sig"))
    except sqlite3.Error:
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
    here = Path(__file__).parent
    schema = (here / "schema.sql").read_text(encoding="utf-8-sig")
    data = (here / "practice_data.sql").read_text(encoding="utf-8-sig")
    db.executescript(
        f"BEGIN IMMEDIATE;\n{schema}\n{data}\nPRAGMA user_version = {FORMAT};\nCOMMIT;"
    )


@cache
def practice_bytes() -> bytes:
    """The practice shop, built once. An evaluation copies it hundreds of times."""
    with closing(connect(":memory:")) as db:
        fill(db)
        return db.serialize()
