"""Erases what one customer wrote, and all that may quote it. The figures stay."""

from contextlib import closing

from ship_it.store import ledger, runs
from ship_it.store.database import Store
from ship_it.store.entry import Entry, Stage

ERASED = "[erased]"
# A run's operation IDs are op-T-1, or op-T-1.4 and the like.
NOTES = "UPDATE ticket_notes SET text = ? WHERE substr(operation_id || '.', 1, ?) = ?"


def erase(store: Store, customer_id: str, who: str) -> tuple[list[str], list[str]]:
    """Return the IDs of the erased runs, and of those that still need their text."""
    with store.transaction() as db:
        entries = runs.select(db, "customer_id = ? ORDER BY received_at", customer_id)
        closed = [entry for entry in entries if entry.stage is Stage.DONE]
        for entry in closed:
            if entry.ticket.text != ERASED:
                ledger.record(db, who, "erased the ticket's text", entry.run_id)
            runs.save(db, without_words(entry))
            db.execute("UPDATE ledger SET reason = '' WHERE run_id = ?", [entry.run_id])
    with closing(store.connect("shop.db")) as shop:
        for start in (f"op-{entry.run_id}." for entry in closed):
            shop.execute(NOTES, (ERASED, len(start), start))
    store.compact()
    still_open = [entry for entry in entries if entry.stage is not Stage.DONE]
    return [e.run_id for e in closed], [e.run_id for e in still_open]


def without_words(entry: Entry) -> Entry:
    """It lists what stays, so a field that is added later is erased too."""
    return Entry(
        run_id=entry.run_id,
        ticket=entry.ticket.model_copy(update={"text": ERASED}),
        received_at=entry.received_at,
        stage=entry.stage,
        version=entry.version,
    )
