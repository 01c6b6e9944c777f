"""Picks the order that a customer most likely means. A fixed rule belongs in code."""

import re
from dataclasses import replace
from difflib import get_close_matches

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


def by_number(orders: list[Order], words: str) -> list[Order]:
    """The orders whose numbers are in the words, even with one digit mistyped."""
    numbered = {order.order_id.removeprefix("LK-"): order for order in orders}
    found = {}
    for typed in re.findall(r"(?<![0-9])[0-9]{5,7}(?![0-9])", words):
        close = get_close_matches(typed, numbered, cutoff=0.8)
        if typed in numbered or len(close) == 1:
            found[close[0]] = numbered[close[0]]
    return list(found.values())
