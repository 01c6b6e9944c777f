"""Each ticket's run: where it stands, and when it next needs a worker."""

import time

from resolver.order_ids import find_order_ids
from resolver.tickets import Ticket
from ship_it.store.database import Db
from ship_it.store.entry import Entry


def add(db: Db, run_id: str, ticket: Ticket) -> None:
    """Save a new run, due at once. The database refuses a run ID that it has."""
    insert(db, Entry(run_id=run_id, ticket=ticket, received_at=time.time()))


def insert(db: Db, entry: Entry) -> None:
    query = "INSERT INTO runs (run_id, customer_id, received_at) VALUES (?, ?, ?)"
    db.execute(query, (entry.run_id, entry.ticket.customer_id, entry.received_at))
    save(db, entry)


def find(db: Db, run_id: str) -> Entry | None:
    found = select(db, "run_id = ?", run_id)
    return found[0] if found else None


def unmoved(db: Db, entry: Entry) -> Entry | None:
    """The run as it is now, or None if someone has moved it since `entry` was read."""
    now = find(db, entry.run_id)
    return now if now and now.version == entry.version else None


def select(db: Db, condition: str, *values: object) -> list[Entry]:
    """The condition is our own SQL. Anything from outside goes in the values."""
    rows = db.execute(f"SELECT body FROM runs WHERE {condition}", values)
    return [Entry.model_validate_json(body) for (body,) in rows]


def save(db: Db, entry: Entry, wait: float = 0) -> None:
    """Save the run. If it needs a worker, it is due in `wait` seconds."""
    db.execute(
        "UPDATE runs SET stage = ?, tab = ?, held_by = ?, words = ?, body = ?"
        " WHERE run_id = ?",
        (entry.stage, entry.tab, entry.held_by, words_of(entry),
         entry.model_dump_json(), entry.run_id),
    )  # fmt: skip
    due_in(db, entry.run_id, wait if entry.needs_worker else None)


def words_of(entry: Entry) -> str:
    """What a search looks through."""
    ticket, order_id = entry.ticket, entry.case and entry.case.proposal.order_id
    names = [entry.run_id, ticket.id, ticket.customer_id, entry.customer_name]
    orders = [order_id or "", *find_order_ids(ticket.text)]
    return searchable(" ".join([*names, *orders, ticket.text]))


def searchable(text: str) -> str:
    return text.casefold().replace("\0", " ")  # PostgreSQL's text cannot hold a NUL.


def counts(db: Db) -> dict[str, int]:
    """How many runs are at each stage."""
    return dict(db.execute("SELECT stage, count(*) FROM runs GROUP BY 1").fetchall())


def due(db: Db, most: int) -> list[tuple[str, float]]:
    """The runs that need a worker now. Decided ones go before new and stuck ones."""
    query = (
        "SELECT run_id, due_at FROM runs WHERE due_at <= ?"
        " ORDER BY stage = 'received' OR tab = 'stuck', due_at LIMIT ?"
    )
    return db.execute(query, (time.time(), most)).fetchall()


def claim(db: Db, run_id: str, turn: str, seconds: float) -> bool:
    """Take a due run for `seconds`. A turn that was cut short may take it again."""
    query = (
        "UPDATE runs SET due_at = ?, turn = ?"
        " WHERE run_id = ? AND (due_at <= ? OR (turn = ? AND due_at IS NOT NULL))"
    )
    now = time.time()
    return db.execute(query, (now + seconds, turn, run_id, now, turn)).rowcount == 1


def due_in(db: Db, run_id: str, seconds: float | None) -> None:
    """Say when the run next needs a worker. With None, it needs none."""
    at = None if seconds is None else time.time() + seconds
    db.execute("UPDATE runs SET due_at = ? WHERE run_id = ?", (at, run_id))


def make_all_due(db: Db) -> None:
    now = time.time()
    db.execute("UPDATE runs SET due_at = ? WHERE due_at > ?", (now, now))
