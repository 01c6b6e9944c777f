"""The support lead wants messages to link to the shop's own pages, and to no others."""

SHOP = "larkfield.example"


def first_try(link: str) -> bool:
    """A colleague's check. Leave it as it is."""
    return link.startswith(f"https://{SHOP}") or f".{SHOP}/" in link


# Three https links that first_try accepts, and that lead to someone else's host. Each
# has the shop's name in another part of the link. They are only read, never opened.
BYPASSES: list[str] = []  # TODO: Break the check.


def is_ours(link: str) -> bool:
    """Whether this is an https link to SHOP, or to a host under it such as help.SHOP.

    It has no user name and no port. Programs disagree about a link with a backslash,
    white space or anything but printable ASCII, so refuse those. Never raise.
    """
    # TODO: Fix the check.
    return first_try(link)
