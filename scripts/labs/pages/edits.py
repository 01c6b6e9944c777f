"""Applies a page's `diff` block to a file, the way a reader would: by its context."""

import re

from labs.pages.blocks import PageError


def apply_diff(text: str, diff: str, path: str) -> str:
    """Each part of the diff (`@@` lines divide them) must fit in exactly one place."""
    lines = text.split("\n")
    diff = re.sub(r"\A--- .*\n\+\+\+ .*\n", "", diff)
    for part in filter(str.strip, re.split(r"(?m)^@@.*\n", diff)):
        rows = part.removesuffix("\n").split("\n")
        for row in rows:
            if row[:1] not in ("", " ", "+", "-"):
                raise PageError(f"A diff line starts with +, - or a space: {row!r}.")
        old = [row[1:] for row in rows if not row.startswith("+")]
        new = [row[1:] for row in rows if not row.startswith("-")]
        if not old or old == new:
            raise PageError("A diff needs a change, and a line that says where it is.")
        places = [i for i in range(len(lines)) if lines[i : i + len(old)] == old]
        if len(places) != 1:
            raise PageError(
                f"The lines from {old[0].strip()!r} on occur {len(places)} times "
                f"in {path}. They must occur once, with the same indentation."
            )
        lines[places[0] : places[0] + len(old)] = new
    return "\n".join(lines)
