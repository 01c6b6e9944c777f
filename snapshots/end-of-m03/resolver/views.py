"""The shapes that tools return. A field that is not listed here never reaches a model.

So a new column in the shop stays private until someone decides otherwise.
"""

from pydantic import BaseModel, ConfigDict


class View(BaseModel):
    model_config = ConfigDict(from_attributes=True)  # It can be read from a record.


class CustomerView(View):
    name: str
    member_since: str


class OrderRef(View):
    order_id: str


class ItemView(View):
    name: str
    quantity: int
    price_cents: int


class OrderView(View):
    order_id: str
    status: str
    placed_on: str
    delivered_on: str | None
    total_cents: int
    items: list[ItemView]
    label_issued: bool
    reshipped: bool


class ChargeView(View):
    paid_on: str
    amount_cents: int


class PaymentsView(View):
    order_id: str
    paid_cents: int
    refunded_cents: int
    charges: list[ChargeView]


class ShipmentView(View):
    order_id: str
    status: str
    courier: str
    promised_on: str
    courier_note: str


class PassageView(View):
    title: str
    text: str
