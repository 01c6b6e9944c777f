"""Larkfield's rules, tried at their edges."""

from datetime import date, timedelta

from resolver.policy import Facts, allows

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
