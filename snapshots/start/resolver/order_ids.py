"""Finds the order IDs in what a customer wrote."""


def find_order_ids(text: str) -> list[str]:
    """The order IDs in the text."""
    return [word for word in text.split() if word.startswith("LK-")]
