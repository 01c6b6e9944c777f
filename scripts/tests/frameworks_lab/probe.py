"""Runs in the frameworks lab's environment: seeds the shop, or reports on it."""

import json
import sys
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
from dbos import DBOS, SetWorkflowID

from ports import queue, shop, steps
from resolver.approval import Case, decide
from resolver.execute import change_for
from resolver.systems import Change, World
from resolver.tickets import PRACTICE_TICKETS, find_ticket, load_tickets

COPY_ORDER = [
    "INSERT INTO orders SELECT %(new)s, status, customer_id, placed_on, delivered_on,"
    " address FROM orders WHERE order_id = %(old)s",
    "INSERT INTO items SELECT %(new)s, name, quantity, price_cents"
    " FROM items WHERE order_id = %(old)s ORDER BY rowid",
    "INSERT INTO payments SELECT payment_id + 1000 * %(n)s::int, %(new)s, paid_on,"
    " amount_cents, returned_cents, card_number FROM payments WHERE order_id = %(old)s",
]


def seed():
    """Write 200 tickets: the practice ones, and copies of T-90202 on new orders.

    It is for one towel of four, so neither the balance nor the count stops a second.
    """
    shop.prepare_shop()
    model, text = find_ticket("T-90202"), PRACTICE_TICKETS.read_text("utf-8")
    old = model.expected.order_id
    with psycopg.connect(shop.server_url()) as db:
        for n in range(1, 201 - len(load_tickets())):
            new = f"LK-9{n:05}"
            for statement in COPY_ORDER:
                db.execute(statement, {"old": old, "new": new, "n": n})
            text += (
                f'\n[[tickets]]\nid = "X-{n}"\ncustomer_id = "{model.customer_id}"\n'
            )
            text += f"text = {json.dumps(model.text.replace(old, new))}\n"
    Path("tickets.toml").write_text(text, "utf-8")


def reads():
    """Everything that tools can read, from each database."""
    shop.prepare_shop()

    def everything(world):
        records = [*world.passages()]
        for customer_id in sorted({ticket.customer_id for ticket in load_tickets()}):
            records.append(world.customer(customer_id))
            for order in world.orders_of(customer_id):
                key = order.order_id
                records += [order, world.payments(key), world.shipment(key)]
            records.append(sorted(world.statements(customer_id).items()))
            records.append(sorted(world.private_texts(customer_id)))
        return [repr(record) for record in records]

    return [everything(World()), everything(shop.shop_to_read())]


def state():
    with queue.connected(), shop.shop_to_read() as world, shop.open_outbox() as outbox:
        runs = queue.newest_runs().values()
        cases = [case for run in runs if (case := queue.case_of(run))]
        return {
            "pending": [[r.workflow_id, r.executor_id] for r in runs if not r.output],
            "stages": {case.run_id: case.stage for case in cases},
            "details": {case.run_id: case.detail for case in cases},
            "approved": {c.run_id: row(change_for(c)) for c in cases if c.decision},
            "messages": {case.run_id: case.proposal.message for case in cases},
            "changes": [row(change) for change in world.changes()],
            "items": {c.operation_id: c.items for c in world.changes()},
            "actors": dict(world._rows("SELECT operation_id, actor FROM operations")),
            "settled": dict(world._rows("SELECT * FROM settled_tickets")),
            "sent": [[sent.run_id, sent.text] for sent in outbox.messages()],
        }


def row(change):
    return [*asdict(change).values()][:5]  # A request's conditions are not stored.


def restore():
    with psycopg.connect(shop.server_url()) as db:
        db.execute("CREATE ROLE shop_reader LOGIN")
        db.execute(Path("dump.sql").read_text("utf-8"))


def old_approval():
    """Queue T-90207 with an approval that has expired by now."""
    with queue.connected(), SetWorkflowID("write-T-90207"):
        case = steps.investigate(find_ticket("T-90207").model_dump_json())
        then = datetime.now(UTC) - timedelta(days=2)
        case = decide(Case.model_validate_json(case), True, "lead", then)
        DBOS.enqueue_workflow(queue.QUEUE, steps.write, case.model_dump_json())


def reader_sees():
    """The tables that a tool's role may read."""
    query = (
        "SELECT table_name FROM information_schema.table_privileges WHERE grantee = ?"
    )
    with shop.shop_to_read() as world:
        return [name for (name,) in world._rows(query, "shop_reader")]


def late_write():
    with shop.shop_to_write("a slow network") as world:
        frame = {"Photo frame": 1}
        world.write(Change("op-T-90207", "refund", "LK-680392", 1800, items=frame))


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))
