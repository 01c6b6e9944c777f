"""A colleague's change: on the case page, each order ID in a ticket becomes a link."""

import re

from markupsafe import Markup

ORDER = r"LK-\S+"


def linked(text: str) -> Markup:
    """The ticket as HTML. Markup tells the template that it needs no escaping.

    A reader sees exactly the customer's characters. Each order ID (LK- and six digits,
    as a whole word) is a link to /orders/ and that ID. There is no other element.
    """
    # TODO: review this against its docstring, and fix it.
    return Markup(re.sub(ORDER, r'<a href="/orders/\g<0>">\g<0></a>', text))
