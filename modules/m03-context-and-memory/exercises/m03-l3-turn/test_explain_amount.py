"""Checks is_explained on an order of three mugs and a teapot: $52.00 in all."""

from exercises.explain_amount import is_explained
from resolver.policy import Facts
from resolver.systems import TODAY, Item, Order, Payments

ITEMS = [Item("Mug", 3, 900), Item("Teapot", 1, 2500)]
ORDER = Order("LK-100001", "delivered", "C-1", "", None, "", 5200, ITEMS, False, False)


def facts(paid=5200, refunded=0):
    return Facts(ORDER, Payments(ORDER.order_id, paid, refunded, []), None, TODAY)


def test_the_price_of_some_units_of_one_item_is_explained():
    for cents in (900, 1800, 2700, 2500):
        assert is_explained(cents, facts()), f"{cents} pays for whole units."


def test_more_units_than_were_ordered_are_not_explained():
    assert not is_explained(3600, facts()), "Only three mugs were ordered."


def test_an_amount_from_nowhere_is_not_explained_however_small():
    for cents in (0, 1, 899, 5199):
        assert not is_explained(cents, facts()), f"No record gives {cents}."


def test_what_is_left_of_the_payments_is_explained():
    assert is_explained(5200, facts()), "This is the whole payment."
    assert is_explained(4700, facts(refunded=500)), "This is all that is left."
    assert not is_explained(5200, facts(refunded=500)), "500 has gone back already."


def test_an_extra_charge_is_explained():
    assert is_explained(5200, facts(paid=10400)), "The order was charged twice."
