"""Show how two versions of a file differ, apart from their line ends."""

import difflib

from labs.output import harmless


def diff(old: bytes, new: bytes, old_name: str, new_name: str) -> str:
    """A unified diff that is safe to print. It is empty if the two are the same."""
    lines = difflib.unified_diff(
        old.decode("utf-8-sig", errors="replace").splitlines(),
        new.decode("utf-8-sig", errors="replace").splitlines(),
        old_name,
        new_name,
        lineterm="",
    )
    return harmless("".join(f"{line.rstrip()}\n" for line in lines))
