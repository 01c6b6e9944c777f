"""Finds the order IDs in what a customer wrote."""

import re

ORDER_ID = re.compile(r"\bLK[- ]?([0-9]{6})\b", re.IGNORECASE)


def find_order_ids(text: str) -> list[str]:
    """The order IDs in the text, each once, in order, in the form LK-123456.

    An ID is LK in any letter case, then a hyphen, a space or nothing, then exactly
    six digits. It is never part of a longer word or number.
    """
    order_ids = [f"LK-{digits}" for digits in ORDER_ID.findall(text)]
    return list(dict.fromkeys(order_ids))  # A dict drops repeats and keeps the order.
