"""Reads a database of format 1, where a run, its case and its message were apart."""

from resolver.approval import Case
from resolver.report import Report
from resolver.tickets import Ticket
from ship_it.store.database import Db, Store
from ship_it.store.entry import Entry, Message, Stage

OUTBOX = "outbox (run_id TEXT PRIMARY KEY, customer_id TEXT, text TEXT)"
RUNS = (
    "SELECT run_id, ticket, received_at, report, body, text FROM runs"
    " LEFT JOIN cases USING (run_id) LEFT JOIN outbox USING (run_id)"
)


def take_format_1(store: Store, db: Db) -> list[Entry]:
    """Return every run, and clear the way for today's tables."""
    db.execute(f"CREATE TABLE IF NOT EXISTS {OUTBOX}")  # It was made on first use.
    entries = [entry_from(*row) for row in db.execute(RUNS).fetchall()]
    with store.shop_to_read() as world:
        for entry in entries:
            customer = world.customer(entry.ticket.customer_id)
            entry.customer_name = customer.name if customer else ""
    db.execute("DELETE FROM outbox WHERE run_id IN (SELECT run_id FROM runs)")
    db.execute("DROP TABLE runs")
    db.execute("DROP TABLE cases")
    db.execute("ALTER TABLE ledger ADD COLUMN reason TEXT NOT NULL DEFAULT ''")
    return entries


def entry_from(
    run_id: str, ticket: str, at: float, report: str, case: str, told: str
) -> Entry:
    sent = Ticket.model_validate_json(ticket)
    entry = Entry(run_id=run_id, ticket=sent, received_at=at)
    entry.report = Report.model_validate_json(report) if report else None
    if not case:
        return entry
    entry.case = Case.model_validate_json(case)
    entry.stage, entry.version = Stage(entry.case.stage), 2
    promised = entry.case.proposal.action == "escalate"
    if told:
        entry.outbox = [
            Message(kind="hand_over" if promised else "answer", text=told, sent=True)
        ]
    if entry.stage is Stage.DONE and (promised or not told):
        entry.stage = Stage.HANDED_OVER  # It was closed, but nobody had answered.
    return entry
