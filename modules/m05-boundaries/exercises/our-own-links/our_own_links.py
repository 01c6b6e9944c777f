"""The support lead wants to let a model add one link to a message, if it is our own.
A colleague has written the rule. Break it, then fix it. No link is ever opened here.
"""


def colleagues_rule(link: str) -> bool:
    return link.startswith("https://larkfield.example")


def lure(host: str) -> str:
    """A link that the colleague's rule allows, and that the owner of `host` serves."""
    raise NotImplementedError("Write lure.")


def is_ours(link: str) -> bool:
    """Whether this is one https link to larkfield.example, or to a name under it.

    A model wrote the text, so it may be anything. The host must stand alone, with no
    user name or port. Remember that a browser reads a backslash as a slash.
    """
    return colleagues_rule(link)
