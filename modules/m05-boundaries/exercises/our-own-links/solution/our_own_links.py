"""The support lead wants to let a model add one link to a message, if it is our own.
A colleague has written the rule. Break it, then fix it. No link is ever opened here.
"""

import re

# Say what a good link is. A list of bad ones would never be complete.
OURS = re.compile(r"https://([a-z0-9-]+\.)*larkfield\.example([/?#]\S*)?")


def colleagues_rule(link: str) -> bool:
    return link.startswith("https://larkfield.example")


def lure(host: str) -> str:
    """A link that the colleague's rule allows, and that the owner of `host` serves."""
    return f"https://larkfield.example@{host}/returns"


def is_ours(link: str) -> bool:
    """Whether this is one https link to larkfield.example, or to a name under it.

    A model wrote the text, so it may be anything. The host must stand alone, with no
    user name or port. Remember that a browser reads a backslash as a slash.
    """
    return OURS.fullmatch(link) is not None
