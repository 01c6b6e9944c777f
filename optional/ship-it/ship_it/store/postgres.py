"""The same store on PostgreSQL, through the port in the frameworks lab."""

import os
import sys
from typing import cast

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from find_project import LAB
from resolver.errors import UserError
from resolver.systems import World
from ship_it.store.database import TIMEOUT_SECONDS, Db, Store

FRAMEWORKS = LAB.parent / "frameworks"
if not (FRAMEWORKS / "ports" / "postgres.py").is_file():
    raise UserError(
        "SHIP_DATABASE_URL needs the frameworks lab beside this one, both lessons\n"
        "done. To begin it, run this in your project: labs start frameworks"
    )
sys.path.append(str(FRAMEWORKS))

from ports import postgres, shop  # noqa: E402


class PostgresStore(Store):
    def url(self) -> str:
        assert self.settings.database_url, "open_store chooses this class by it."
        return self.settings.database_url.get_secret_value()

    def prepare(self) -> None:
        if not self.url().startswith("postgresql://"):
            raise UserError("SHIP_DATABASE_URL must start with postgresql://")
        os.environ["LARKFIELD_URL"] = self.url()  # The port reads its address there.
        try:
            shop.prepare_shop()
        except psycopg.OperationalError as error:
            raise UserError(f"Cannot use SHIP_DATABASE_URL.\n{error}") from None

    def with_timeouts(self) -> str:
        """A silent server, or a frozen machine with a lock, holds nobody for long."""
        ms, theirs = TIMEOUT_SECONDS * 1000, conninfo_to_dict(self.url()).get("options")
        ours = f"-c statement_timeout={ms} -c idle_in_transaction_session_timeout={ms}"
        options = f"{ours} {theirs or ''}"
        return make_conninfo(
            self.url(), connect_timeout=5, tcp_user_timeout=ms, options=options
        )

    def connect(self, name: str = "") -> Db:
        """Here the service and the shop are in one database."""
        server = psycopg.connect(self.with_timeouts(), autocommit=True)
        return cast(Db, postgres.Translator(server))

    def begin(self, db: Db) -> None:
        db.execute("BEGIN")
        db.execute("SELECT pg_advisory_xact_lock(2)")  # Other machines wait here.

    def compact(self) -> None:
        """The server's autovacuum does this."""

    def shop_to_read(self) -> World:
        return postgres.PostgresWorld(self.with_timeouts(), "reader", postgres.READER)

    def shop_to_write(self, actor: str) -> World:
        return postgres.PostgresWorld(self.with_timeouts(), actor)
