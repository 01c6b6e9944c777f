"""Opens the store that the settings name, and brings its tables up to date."""

from pathlib import Path

from resolver.errors import UserError
from ship_it.settings import Settings
from ship_it.store import runs, upgrade
from ship_it.store.database import Store

FORMAT = 2


def open_store(settings: Settings) -> Store:
    """The store that the settings name, with any missing table made."""
    store = Store(settings)
    if settings.database_url:
        from ship_it.store.postgres import PostgresStore  # Its lab is optional.

        store = PostgresStore(settings)
    store.prepare()
    schema = Path(__file__).with_name("schema.sql").read_text("utf-8-sig")
    with store.transaction() as db:
        db.execute("CREATE TABLE IF NOT EXISTS service_format (version INTEGER)")
        (version,) = db.execute("SELECT max(version) FROM service_format").fetchone()
        if version == FORMAT:
            return store
        if version and version > FORMAT:
            raise UserError("A newer course made this database. Update the course.")
        earlier = upgrade.take_format_1(store, db) if version == 1 else []
        for statement in schema.split(";")[:-1]:
            db.execute(statement)
        for entry in earlier:
            runs.insert(db, entry)
        db.execute("INSERT INTO service_format VALUES (?)", [FORMAT])
    return store
