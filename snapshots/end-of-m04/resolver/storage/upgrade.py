"""Completes the cases that the course's earlier releases stored in work/.

Those of 1.0 name no ticket and hold no records. Each gets its ticket from its run's
report. One that is still open gets the records as they stand when it is first opened,
except for the sum refunded: that is the one that its run read, so a later refund stops
it. Those of 1.1 may hold a message that a model wrote.
"""

import re
import sqlite3
from contextlib import suppress

from resolver.approval import Case, Stage, decide
from resolver.desk import Desk, is_as_approved
from resolver.errors import UserError
from resolver.report import Report
from resolver.storage.history import History
from resolver.systems import World
from resolver.tickets import Ticket

OLD_CASES = (
    "SELECT run_id, body FROM cases"
    " WHERE json_valid(body) AND json_type(body, '$.ticket') IS NULL"
)
OLD_REPLIES = """
    SELECT json_extract(body, '$.ticket') AS ticket, text, run_id
    FROM outbox JOIN cases USING (run_id)
    WHERE json_valid(body) AND NOT EXISTS (SELECT 1 FROM replies) AND ticket != ''
    ORDER BY outbox.rowid
"""


def open_desk(db: sqlite3.Connection, world: World) -> Desk:
    """The desk, with every case in today's form. It is safe to stop half-way."""
    desk, history = Desk(db), History(db)
    for run_id, body in db.execute(OLD_CASES).fetchall():
        with suppress(UserError):  # A damaged run is reported when it is asked for.
            report = history.get(run_id)
            ticket = Ticket(
                id=report.ticket_id, customer_id=report.customer_id, text=report.text
            )
            case = completed(desk.get(run_id), ticket.key(), world, report)
            query = "UPDATE cases SET body = ? WHERE run_id = ? AND body = ?"
            db.execute(query, (case.model_dump_json(), run_id, body))
    if db.execute(OLD_REPLIES).fetchall():
        db.execute(f"INSERT OR IGNORE INTO replies {OLD_REPLIES}")
    return desk


def without_models_words(case: Case) -> Case:
    """A waiting case, with code's message in place of one that a model wrote.

    Code cannot tell what such a reply was about, so it has no words for one.
    """
    if case.format > 1 or case.decision or not case.proposal.message:
        return case
    proposal = case.proposal.but(message="").with_message()
    return case.model_copy(update={"proposal": proposal, "format": 2})


def drop_models_words(db: sqlite3.Connection, case: Case) -> bool:
    """Save the case without a model's words. Say whether it had any."""
    safe = without_models_words(case)
    query = "UPDATE cases SET body = ? WHERE run_id = ? AND stage = ?"
    row = (safe.model_dump_json(), case.run_id, Stage.AWAITING_APPROVAL)
    return safe.proposal != case.proposal and db.execute(query, row).rowcount == 1


def completed(
    old: Case, ticket: str, world: World, report: Report | None = None
) -> Case:
    made = world.find_change(f"op-{old.run_id}") or world.find_change(old.detail)
    if made and made.order_id:
        world.settle(ticket, made.operation_id)
    is_open = not made and old.stage not in (Stage.REJECTED, Stage.BLOCKED)
    statements = world.statements(old.customer_id) if is_open else {}
    records = statements.get(old.proposal.order_id)
    if records and report:
        for cents in refunded_as_read(report, old.proposal.order_id):
            records["refunded_cents"] = cents
    case = old.model_copy(update={"ticket": ticket, "records": records})
    if old.decision and is_as_approved(old):
        # The same yes, by the same person and at the same time, covers the new parts.
        again = decide(case, True, old.decision.by, old.decision.at)
        return case.model_copy(update={"decision": again.decision})
    return case


def refunded_as_read(report: Report, order_id: str) -> list[int]:
    """The sum refunded on the order, each time that the run read its payments."""
    pattern = rf'"order_id":"{order_id}","paid_cents":\d+,"refunded_cents":(\d+)'
    results = " ".join(line.result for line in report.trace if line.who == "tool")
    return [int(cents) for cents in re.findall(pattern, results)]
