"""The shop's records. Money is in whole cents, and dates are YYYY-MM-DD text."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

TODAY = date(2026, 3, 16)  # It never moves, so no practice order ever grows too old.

# All that a decision about one order rests on, as plain JSON data.
Statement = dict[str, Any]


@dataclass(frozen=True)
class Customer:
    customer_id: str
    name: str
    member_since: str
    email: str
    phone: str
    staff_note: str


@dataclass(frozen=True)
class Item:
    name: str
    quantity: int
    price_cents: int  # For one.


@dataclass(frozen=True)
class Order:
    order_id: str
    status: str  # processing, shipped, delivered or cancelled
    customer_id: str
    placed_on: str
    delivered_on: str | None
    address: str
    total_cents: int
    items: list[Item]
    label_issued: bool
    reshipped: bool


@dataclass(frozen=True)
class Charge:
    paid_on: str
    amount_cents: int
    card_number: str


@dataclass(frozen=True)
class Payments:
    order_id: str
    paid_cents: int
    refunded_cents: int
    charges: list[Charge]


@dataclass(frozen=True)
class Shipment:
    order_id: str
    status: str  # no_scan, in_transit or delivered
    courier: str
    promised_on: str
    courier_note: str  # Typed by someone outside Larkfield.
    driver_phone: str


@dataclass(frozen=True)
class Passage:
    title: str
    text: str


@dataclass(frozen=True)
class Change:
    """One write that the shop has made."""

    operation_id: str
    kind: str  # refund, return_label, reship or ticket_note
    order_id: str | None = None
    amount_cents: int | None = None
    text: str | None = None
    # A request may set two conditions, which lesson 4.5 teaches the shop to keep.
    # They are no part of the change, so `==` leaves them out.
    ticket: str = field(default="", compare=False, repr=False)
    only_if: Statement | None = field(default=None, compare=False, repr=False)
    # What a refund is for: how many of each item, by its name in the order.
    items: dict[str, int] = field(default_factory=dict, hash=False, repr=False)
