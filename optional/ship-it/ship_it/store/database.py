"""Opens the service's database and the shop, as SQLite files on one machine."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from resolver.systems import World
from ship_it.settings import Settings

Db = sqlite3.Connection
TIMEOUT_SECONDS = 15  # For one statement.


class Store:
    """It holds no connection, so it can be handed to any thread or process."""

    turns = threading.Lock()  # Our own threads queue here, and not in the database.

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def prepare(self) -> None:
        self.settings.folder.mkdir(parents=True, exist_ok=True)
        self.shop_to_write("set-up").close()

    def connect(self, name: str = "service.db") -> Db:
        """On this connection, each statement is saved as soon as it has run."""
        path = self.settings.folder / name
        return sqlite3.connect(path, timeout=TIMEOUT_SECONDS, isolation_level=None)

    def begin(self, db: Db) -> None:
        db.execute("BEGIN IMMEDIATE")

    @contextmanager
    def transaction(self) -> Iterator[Db]:
        """All of the block is saved, or none. No other transaction runs meanwhile."""
        with self.turns, closing(self.connect()) as db:
            self.begin(db)
            yield db
            db.execute("COMMIT")

    def compact(self) -> None:
        """Deleted text stays in a file's free pages until the file is rewritten."""
        for name in ("service.db", "shop.db"):
            with closing(self.connect(name)) as db:
                db.execute("VACUUM")

    def shop_to_read(self) -> World:
        """What a tool is given. The database itself refuses its writes."""
        return World(self.settings.folder / "shop.db", "reader", read_only=True)

    def shop_to_write(self, actor: str) -> World:
        return World(self.settings.folder / "shop.db", actor)
