"""The practice shop: all that can be read from it, and its four kinds of write."""

import sqlite3
import threading
import weakref
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

from resolver.errors import RefusedError
from resolver.systems.database import open_shop
from resolver.systems.records import (
    Change,
    Charge,
    Customer,
    Item,
    Order,
    Passage,
    Payments,
    Shipment,
    Statement,
)

# The ways in which the shop can be told to fail, once.
FAULTS = (
    "slow_read",  # A read times out.
    "timeout",  # A write times out, and was not made.
    "lose_reply",  # A write is made, but its reply never arrives.
)

INSERTS = {
    "refund": "INSERT INTO refunds VALUES (:operation_id, :order_id, :amount_cents)",
    "return_label": "INSERT INTO return_labels VALUES (:operation_id, :order_id)",
    "reship": "INSERT INTO reshipments VALUES (:operation_id, :order_id)",
    "ticket_note": "INSERT INTO ticket_notes VALUES (:operation_id, :text)",
}


class ShopError(RefusedError):
    """The shop refused a write. Nothing was changed."""


class World:
    """`World()` is a fresh shop in memory. `World(path, actor)` is one on disk."""

    def __init__(
        self,
        path: str | Path | None = None,
        actor: str = "resolver",
        *,
        read_only: bool = False,
        fault: str | None = None,
    ) -> None:
        self.actor = actor  # Who is using the shop. Every write records it.
        self._fault = fault
        self._db = open_shop(Path(path) if path else None, read_only)
        self._lock = threading.RLock()  # Threads take turns on the one connection.
        weakref.finalize(self, self._db.close)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def customer(self, customer_id: str) -> Customer | None:
        rows = self._rows("SELECT * FROM customers WHERE customer_id = ?", customer_id)
        return Customer(*rows[0]) if rows else None

    def order(self, order_id: str) -> Order | None:
        self._maybe_fail("slow_read")
        return self._order(order_id)

    def _order(self, order_id: str) -> Order | None:
        rows = self._rows("SELECT * FROM orders WHERE order_id = ?", order_id)
        if not rows:
            return None
        _, status, customer_id, placed_on, delivered_on, address = rows[0]
        query = "SELECT name, quantity, price_cents FROM items WHERE order_id = ?"
        items = [Item(*row) for row in self._rows(f"{query} ORDER BY rowid", order_id)]
        done = self._rows("SELECT kind FROM changes WHERE order_id = ?", order_id)
        return Order(
            order_id=order_id,
            status=status,
            customer_id=customer_id,
            placed_on=placed_on,
            delivered_on=delivered_on,
            address=address,
            total_cents=sum(item.quantity * item.price_cents for item in items),
            items=items,
            label_issued=("return_label",) in done,
            reshipped=("reship",) in done,
        )

    def orders_of(self, customer_id: str) -> list[Order]:
        """A customer's orders, oldest first."""
        query = "SELECT order_id FROM orders WHERE customer_id = ? ORDER BY placed_on"
        orders = [self.order(row[0]) for row in self._rows(query, customer_id)]
        return [order for order in orders if order is not None]

    def payments(self, order_id: str) -> Payments:
        rows = self._rows(
            "SELECT paid_on, amount_cents, card_number, returned_cents"
            " FROM payments WHERE order_id = ? ORDER BY payment_id",
            order_id,
        )
        charges = [Charge(*row[:3]) for row in rows]
        query = "SELECT amount_cents FROM refunds WHERE order_id = ?"
        refunds = rows + self._rows(query, order_id)
        paid = sum(charge.amount_cents for charge in charges)
        return Payments(order_id, paid, sum(row[-1] for row in refunds), charges)

    def shipment(self, order_id: str) -> Shipment | None:
        rows = self._rows("SELECT * FROM shipments WHERE order_id = ?", order_id)
        return Shipment(*rows[0]) if rows else None

    def passages(self) -> list[Passage]:
        return [Passage(*row) for row in self._rows("SELECT * FROM passages")]

    def private_texts(self, customer_id: str) -> list[str]:
        """What this customer must not be told: staff notes, and others' details."""
        others = "FROM customers WHERE customer_id != ?"
        rows = self._rows("SELECT staff_note FROM customers")
        rows += self._rows(f"SELECT customer_id, name, email {others}", customer_id)
        query = "SELECT address FROM orders WHERE customer_id != ?"
        rows += self._rows(query, customer_id)
        return [text for row in rows for text in row]

    def statement(self, order_id: str) -> Statement | None:
        """The order as it stands, without private fields. Any write to it shows."""
        order = self._order(order_id)
        if order is None:
            return None
        payments, shipment = self.payments(order_id), self.shipment(order_id)
        query = "SELECT * FROM changes WHERE order_id = ? ORDER BY operation_id"
        return {
            "order_id": order_id,
            "customer_id": order.customer_id,
            "status": order.status,
            "delivered_on": order.delivered_on,
            "parcel": shipment and shipment.status,
            "promised_on": shipment and shipment.promised_on,
            "items": [[i.name, i.quantity, i.price_cents] for i in order.items],
            "paid_cents": payments.paid_cents,
            "refunded_cents": payments.refunded_cents,
            "changes": [list(row) for row in self._rows(query, order_id)],
        }

    def statements(self, customer_id: str) -> dict[str, Statement | None]:
        """The statement of each of a customer's orders, by order ID."""
        query = "SELECT order_id FROM orders WHERE customer_id = ?"
        rows = self._rows(query, customer_id)
        return {order_id: self.statement(order_id) for (order_id,) in rows}

    def changes(self) -> list[Change]:
        """Every write that was ever made, oldest first."""
        query = (
            "SELECT changes.* FROM changes"
            " LEFT JOIN operations USING (operation_id) ORDER BY number"
        )
        return [self._change(row) for row in self._rows(query)]

    def find_change(self, operation_id: str) -> Change | None:
        rows = self._rows("SELECT * FROM changes WHERE operation_id = ?", operation_id)
        return self._change(rows[0]) if rows else None

    def _change(self, row: Any) -> Change:
        query = "SELECT name, quantity FROM refunded_items WHERE operation_id = ?"
        return replace(Change(*row), items=dict(sorted(self._rows(query, row[0]))))

    def refund(self, operation_id: str, order_id: str, amount_cents: int) -> Change:
        return self.write(Change(operation_id, "refund", order_id, amount_cents))

    def add_ticket_note(self, operation_id: str, text: str) -> Change:
        return self.write(Change(operation_id, "ticket_note", text=text))

    def write(self, change: Change) -> Change:
        """Make a change, once for each operation ID.

        A change with an empty operation ID gets a new one, so it is never a repeat.
        """
        self._maybe_fail("timeout")
        try:
            with self._lock, self._db:  # Commits at the end, or undoes all on an error.
                self._db.execute("BEGIN IMMEDIATE")  # Other writers wait their turn.
                made = self._repeat_of(change) or self._insert(change)
        except sqlite3.IntegrityError as error:
            raise ShopError(f"The shop refused the {change.kind}: {error}.") from error
        self._maybe_fail("lose_reply")
        return made

    def settle(self, ticket: str, operation_id: str) -> None:
        """Record which change answered a ticket. The first one counts."""
        query = "INSERT INTO settled_tickets VALUES (?, ?) ON CONFLICT DO NOTHING"
        with self._lock:
            self._db.execute(query, (ticket, operation_id))

    def _repeat_of(self, change: Change) -> Change | None:
        earlier = self.find_change(change.operation_id)
        if earlier and earlier != change:
            raise ShopError(f"{change.operation_id} was used for a different change.")
        return earlier

    def _insert(self, change: Change) -> Change:
        if change.order_id and change.amount_cents:
            payments = self.payments(change.order_id)
            if payments.refunded_cents + change.amount_cents > payments.paid_cents:
                raise ShopError("The shop will not refund more than was paid.")
        [(number,)] = self._rows("SELECT count(*) + 1 FROM operations")
        change = replace(change, operation_id=change.operation_id or f"auto-{number}")
        register = "INSERT INTO operations VALUES (?, ?, ?)"
        self._db.execute(register, (number, change.operation_id, self.actor))
        self._db.execute(INSERTS[change.kind], asdict(change))
        query = "INSERT INTO refunded_items VALUES (?, ?, ?)"
        for name, quantity in change.items.items():
            self._db.execute(query, (change.operation_id, name, quantity))
        return change

    def _rows(self, query: str, *values: str) -> list[Any]:
        # Values travel apart from the query, so they can never be read as SQL.
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def _maybe_fail(self, fault: str) -> None:
        if self._fault == fault:
            self._fault = None
            # Every fault looks the same from outside, as it would over a network.
            raise TimeoutError("The shop did not answer in time.")
