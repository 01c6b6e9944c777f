"""The same shop on PostgreSQL: your project's schema, queries and write rules."""

import re
import sqlite3
import threading
from contextlib import closing
from typing import Any, cast

import psycopg
from psycopg import sql

from find_project import PROJECT
from resolver.errors import UserError
from resolver.outbox import Outbox, Sent
from resolver.systems import Change, ShopError, World
from resolver.systems.data_file import describe
from resolver.systems.database import open_shop

FORMAT = 3  # Format 2 had no refunded_items, and 1 no settled_tickets or outbox.
READER = "shop_reader"
FILLED = ("customers", "orders", "items", "payments", "shipments", "passages")
OUTBOX = (
    "CREATE TABLE outbox (run_id TEXT PRIMARY KEY, customer_id TEXT NOT NULL,"
    " text TEXT NOT NULL, number SERIAL)"
)
# In format 1, each operation ID was "op-" and the ID of the ticket that it answered.
SETTLE_EARLIER = (
    "INSERT INTO settled_tickets"
    " SELECT customer_id || ' ' || substr(operation_id, 4), operation_id"
    " FROM changes JOIN orders USING (order_id) WHERE starts_with(operation_id, 'op-')"
)


class Translator:
    """Takes SQLite's placeholders, ? and :name. The values still travel apart."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.connection, self.close = connection, connection.close

    def execute(self, query: str, values: Any = ()) -> psycopg.Cursor[Any]:
        query = re.sub(r":(\w+)", r"%(\1)s", query.replace("?", "%s"))
        return self.connection.execute(query, values)


class PostgresWorld(World):
    def __init__(self, url: str, actor: str, user: str | None = None) -> None:
        self.actor, self._fault, self._lock = actor, None, threading.RLock()
        self._server = psycopg.connect(url, user=user, autocommit=True)
        self._db = cast(sqlite3.Connection, Translator(self._server))

    def write(self, change: Change) -> Change:
        try:
            with self._lock, self._server.transaction():
                # Writers take turns, as after BEGIN IMMEDIATE. Readers do not wait.
                self._server.execute("LOCK TABLE operations IN EXCLUSIVE MODE")
                return self.write_alone(change)
        except psycopg.IntegrityError as error:
            why = error.diag.message_primary
            raise ShopError(f"The shop refused the {change.kind}: {why}.") from error


class PostgresOutbox(Outbox):
    def __init__(self, server: psycopg.Connection[Any]) -> None:
        self._db = cast(sqlite3.Connection, Translator(server))

    def messages(self) -> list[Sent]:
        query = "SELECT run_id, customer_id, text FROM outbox ORDER BY number"
        return [Sent(*row) for row in self._db.execute(query)]


def prepare(url: str) -> None:
    """Make the tables and the reader's role, or add what is missing. All or nothing."""
    with psycopg.connect(url, connect_timeout=5) as db:
        db.execute("SELECT pg_advisory_xact_lock(1)")  # Workers may start together.
        db.execute("CREATE TABLE IF NOT EXISTS shop_format (version INTEGER)")
        (version,) = db.execute("SELECT version FROM shop_format").fetchone() or (0,)
        if version > FORMAT:
            raise UserError("A newer course made this shop. Update the course.")
        if version == FORMAT:
            return
        schema = (PROJECT / "resolver/systems/schema.sql").read_text("utf-8-sig")
        db.execute(schema.replace("VIEW IF NOT EXISTS", "OR REPLACE VIEW"))
        if version == 0:
            copy_practice_data(db)
            # SQLite numbers every table's rows by itself, and one query relies on it.
            db.execute("ALTER TABLE items ADD COLUMN rowid SERIAL")
        if version < 2:
            db.execute(SETTLE_EARLIER)
            db.execute(OUTBOX)
        if not db.execute("SELECT FROM pg_roles WHERE rolname = %s", [READER]).rowcount:
            db.execute(f"CREATE ROLE {READER} LOGIN")
        # Only the shop's own tables, so that no tool can read the outbox.
        tables = ", ".join([*describe(schema), "changes"])
        db.execute(f"GRANT SELECT ON {tables} TO {READER}")
        db.execute("DELETE FROM shop_format")
        db.execute("INSERT INTO shop_format VALUES (%s)", [FORMAT])


def copy_practice_data(db: psycopg.Connection[Any]) -> None:
    with closing(open_shop(None, read_only=True)) as practice:
        for table in FILLED:
            statement = sql.SQL("COPY {} FROM STDIN").format(sql.Identifier(table))
            with db.cursor().copy(statement) as copy:
                for row in practice.execute(f"SELECT * FROM {table} ORDER BY rowid"):
                    copy.write_row(row)
