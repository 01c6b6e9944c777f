"""Picks the order that a customer most likely means. A fixed rule belongs in code."""

import re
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


def by_number(orders: list[Order], words: str) -> list[Order]:
    """The orders whose numbers are in the words, even with one slip of the finger."""
    numbered = {order.order_id.removeprefix("LK-"): order for order in orders}
    found: dict[str, Order] = {}
    for typed in re.findall(r"(?<![0-9])[0-9]{5,7}(?![0-9])", words):
        meant = {typed} if typed in numbered else slips(typed) & numbered.keys()
        if len(meant) == 1:
            found |= {number: numbered[number] for number in meant}
    return list(found.values())


def slips(typed: str) -> set[str]:
    """Each number with one digit changed, added, dropped or swapped with the next."""
    near = set()
    for place in range(len(typed) + 1):
        head, tail = typed[:place], typed[place:]
        near |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        near |= {head + d + rest for d in "0123456789" for rest in (tail, tail[1:])}
    return near
