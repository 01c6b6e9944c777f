"""Carries edits of practice_data.sql into a shop that may already be in use.

The shop remembers the rows that the file held last time. Only the difference is
written, so its refunds, and any row that was changed in the database, stay.
"""

import json
import sqlite3
import sys
import zlib

from resolver.systems.data_file import Row, Table, read_tables, refusal
from resolver.systems.data_rules import check_tables

# A shop from before `last_filled` has this checksum, if nobody changed its rows.
UNTOUCHED = 0xDA587506
FIRST_TABLES = ("customers", "orders", "items", "payments", "shipments", "passages")


def refill(db: sqlite3.Connection, schema: str, data: str) -> None:
    """Write the difference in one transaction, which the caller ends."""
    tables = read_tables(schema, data)
    check_tables(tables, data)
    # The lock comes before the look, so two programs that start at once take turns.
    db.executescript(
        f"BEGIN IMMEDIATE; PRAGMA defer_foreign_keys = ON;\n{schema}\n;"
        "CREATE TABLE IF NOT EXISTS last_filled (source, rows);"
    )
    last = db.execute("SELECT rows FROM last_filled").fetchone()
    before = json.loads(last[0]) if last else rows_to_replace(db, tables)
    for table in tables.values():
        try:
            write_difference(db, table, before.get(table.name, []))
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith(("SQLITE_ERROR", "SQLITE_CONSTRAINT")):
                problem = f"The shop cannot take the rows of {table.name}: {error}."
                raise refusal(problem, "Undo that edit.") from None
            raise
    for name, number, parent, _ in db.execute("PRAGMA foreign_key_check").fetchall():
        row = db.execute(f'SELECT * FROM "{name}" WHERE rowid = {number}').fetchone()
        problem = f"The shop's {name} row {row[:3]} needs a row of {parent}."
        raise refusal(problem, "The file no longer has that row. Put it back.")
    rows = json.dumps({name: table.rows for name, table in tables.items()})
    db.execute("DELETE FROM last_filled")
    db.execute("INSERT INTO last_filled VALUES (?, ?)", [schema + data, rows])


def write_difference(db: sqlite3.Connection, table: Table, before: list[Row]) -> None:
    old = {table.key_of(row): row for row in before}
    new = {table.key_of(row): row for row in table.rows}
    where = " AND ".join(f'"{name}" IS ?' for name in table.key)
    db.executemany(f'DELETE FROM "{table.name}" WHERE {where}', old.keys() - new.keys())
    names = ", ".join(f'"{name}"' for name in table.columns)
    marks = ", ".join("?" * len(table.columns))
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in table.columns)
    if edited := [[*row.values()] for key, row in new.items() if row != old.get(key)]:
        db.executemany(
            f'INSERT INTO "{table.name}" ({names}) VALUES ({marks})'
            f" ON CONFLICT DO UPDATE SET {updates}",
            edited,
        )


def rows_to_replace(
    db: sqlite3.Connection, tables: dict[str, Table]
) -> dict[str, list[Row]]:
    """What stands in for the file's last rows, in a shop that did not record them."""
    cursor = db.cursor()
    cursor.row_factory = sqlite3.Row
    stored = {
        name: [dict(row) for row in cursor.execute(f"SELECT * FROM {name}")]
        for name in FIRST_TABLES
    }
    if zlib.crc32(ascii(stored).encode()) == UNTOUCHED:
        return stored
    # Nobody can tell which side was edited. So add what is missing, and keep the rest.
    same_key: dict[str, list[Row]] = {}
    for name, rows in stored.items():
        table = tables[name]
        in_shop = {table.key_of(row): row for row in rows}
        same_key[name] = [row for row in table.rows if table.key_of(row) in in_shop]
        for row in same_key[name]:
            if row != in_shop[key := table.key_of(row)]:
                print(
                    f"The shop kept its own {name} row {list(key)}, which differs from"
                    " practice_data.sql. To replace it, edit that row in the file.",
                    file=sys.stderr,
                )
    return same_key
