"""Picks the order that a customer most likely means. A fixed rule belongs in code."""

from dataclasses import replace

from resolver.search import score
from resolver.systems import Order


def rank_orders(orders: list[Order], words: str) -> list[Order]:
    """The orders with an item that matches the words, holding only such items.

    The order with the best-matching item comes first. Among equals, the newest does.
    """
    ranked = []
    for order in orders:
        items = [item for item in order.items if score(words, item.name) > 0]
        if items:
            best = max(score(words, item.name) for item in items)
            ranked.append(((best, order.placed_on), replace(order, items=items)))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [order for _, order in ranked]
