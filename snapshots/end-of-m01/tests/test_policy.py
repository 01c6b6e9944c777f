"""Larkfield's rules, tried at their edges."""

from datetime import date, timedelta

from resolver.policy import Facts, allows
from resolver.systems import TODAY, Change

LAMP = "LK-640436"


def lamp_after(days, world):
    """The facts about the lamp, this many days after it was delivered."""
    order = world.order(LAMP)
    today = date.fromisoformat(order.delivered_on) + timedelta(days)
    return Facts(order, world.payments(LAMP), world.shipment(LAMP), today)


def test_a_refund_is_allowed_on_day_30_and_not_on_day_31(world):
    assert allows("refund", 4900, lamp_after(30, world))
    assert not allows("refund", 4900, lamp_after(31, world))


def test_a_refund_is_limited_to_what_the_shop_still_holds(world):
    world.refund("earlier", LAMP, 900)
    assert allows("refund", 4000, lamp_after(1, world))
    assert not allows("refund", 4001, lamp_after(1, world))


def test_a_delivered_parcel_is_not_sent_again(world):
    assert not allows("reship", None, lamp_after(20, world))


def facts(order_id, world):
    order, shipment = world.order(order_id), world.shipment(order_id)
    return Facts(order, world.payments(order_id), shipment, TODAY)


def test_the_refunds_on_one_order_come_to_200_dollars_at_most(world):
    bookshelf = "LK-647442"  # It cost $289.
    assert allows("refund", 200_00, facts(bookshelf, world))
    assert not allows("refund", 200_01, facts(bookshelf, world))
    world.refund("earlier", bookshelf, 150_00)
    assert not allows("refund", 50_01, facts(bookshelf, world))


def test_a_refunded_order_gets_no_return_label(world):
    assert allows("return_label", None, facts(LAMP, world))
    world.refund("earlier", LAMP, 4900)
    assert not allows("return_label", None, facts(LAMP, world))


def test_a_lost_parcel_is_sent_again_only_once(world):
    lost = "LK-681137"
    assert allows("reship", None, facts(lost, world))
    world.write(Change("earlier", "reship", lost))
    assert not allows("reship", None, facts(lost, world))
