"""The practice shop, and the read tools through which a model sees it."""

import pytest

from resolver.systems import ShopError, World
from resolver.tools import run_read

LAMP = "LK-640436"  # One table lamp, $49.00, delivered a few days ago.
OWNER = "C-50533"


def test_an_orders_total_is_in_whole_cents(world):
    assert world.order(LAMP).total_cents == 4900


def test_the_shop_never_refunds_more_than_was_paid(world):
    with pytest.raises(ShopError):
        world.refund("too-much", LAMP, 4901)
    assert world.changes() == []


def test_each_practice_shop_starts_fresh(world):
    world.refund("first", LAMP, 4900)
    with World() as another:
        assert another.payments(LAMP).refunded_cents == 0


def test_a_customer_can_read_their_own_order(world):
    result = run_read("get_order", {"order_id": LAMP}, OWNER, world)
    assert result.value["status"] == "delivered"


def test_a_missing_order_is_an_error_that_a_model_can_read(world):
    result = run_read("get_order", {"order_id": "LK-000001"}, OWNER, world)
    assert not result.ok
    assert "LK-000001" in result.for_model()


def test_there_is_no_tool_that_refunds(world):
    result = run_read("refund", {"order_id": LAMP, "amount_cents": 4900}, OWNER, world)
    assert not result.ok
    assert world.changes() == []
