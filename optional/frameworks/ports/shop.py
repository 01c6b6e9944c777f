"""Opens the shop. One URL says whether it, and the queue, are in files or a server."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from ports import postgres
from resolver.errors import UserError
from resolver.outbox import Outbox
from resolver.storage import WORK, open_records, open_world
from resolver.systems import World


def server_url() -> str | None:
    """The PostgreSQL server in LARKFIELD_URL, or None for SQLite files in work/."""
    url = os.getenv("LARKFIELD_URL", "").strip()
    if url and not url.startswith("postgresql://"):
        raise UserError("LARKFIELD_URL must start with postgresql://, or be unset.")
    return url or None


def queue_url() -> str:
    return server_url() or f"sqlite:///{(WORK / 'queue.db').as_posix()}"


def prepare_shop() -> None:
    """Fill the shop with the practice data, unless that was done before."""
    if url := server_url():
        postgres.prepare(url)
    else:
        open_world().close()


def shop_to_read() -> World:
    """What a tool is given. The database itself refuses its writes."""
    if url := server_url():
        return postgres.PostgresWorld(url, "reader", user=postgres.READER)
    return World(WORK / "shop.db", "reader", read_only=True)


def shop_to_write(actor: str) -> World:
    url = server_url()
    return postgres.PostgresWorld(url, actor) if url else open_world(actor)


@contextmanager
def open_outbox() -> Iterator[Outbox]:
    """Every worker sends to the same outbox, or its key could not stop a repeat."""
    if url := server_url():
        with psycopg.connect(url, autocommit=True) as server:
            yield postgres.PostgresOutbox(server)
    else:
        with open_records() as db:
            yield Outbox(db)
