"""The rules of a result that touches private data."""

from dataclasses import replace

import pytest

from exercises.card_ending import get_cards
from resolver.agentic import Registry, tool_call
from resolver.systems import Charge, World

ORDER = "LK-640436"
CHARGES = [
    Charge("2026-03-01", 2000, "4000056655665556"),
    Charge("2026-03-02", 2900, "378282246310005"),
]


@pytest.fixture
def world(monkeypatch):
    """A shop in which the order was paid with two cards."""
    with World() as fresh:
        payments = replace(fresh.payments(ORDER), charges=CHARGES)
        monkeypatch.setattr(fresh, "payments", lambda order_id: payments)
        yield fresh


def cards(world, customer_id="C-50533"):
    tools = Registry([get_cards.given(customer_id=customer_id, world=world)])
    return tools.dispatch(tool_call("get_cards", {"order_id": ORDER}))


def test_a_whole_card_number_never_reaches_the_model(world):
    shown = cards(world).for_model()
    assert not any(each.card_number in shown for each in CHARGES), f"It saw {shown}"


def test_each_charge_has_its_date_and_last_four_digits(world):
    result = cards(world)
    assert result.value == [
        {"paid_on": "2026-03-01", "card_ending": "5556"},
        {"paid_on": "2026-03-02", "card_ending": "0005"},
    ], f"Give two text fields for every charge. The model saw {result.for_model()}"


def test_the_return_hint_drops_a_field_that_nobody_declared():
    careless = [{"paid_on": "2026-03-01", "card_ending": "5556", "pin": "1234"}]
    try:
        kept = get_cards.result.dump_python(get_cards.result.validate_python(careless))
    except ValueError:
        kept = []  # Refusing the whole result keeps the field private too.
    assert "pin" not in str(kept), (
        "Name a class in the hint. A dict lets any field out."
    )


def test_another_customer_still_gets_nothing(world):
    assert cards(world, "C-20417").refused, "Keep the check on who owns the order."
