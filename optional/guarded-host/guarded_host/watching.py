"""Finds what a server really did, by comparing the data before and after."""

import hashlib
from pathlib import Path

Fingerprints = dict[str, str]  # A file's path in the folder, and a hash of its bytes.


def fingerprints(folder: Path) -> Fingerprints:
    found = {}
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            found[path.relative_to(folder).as_posix()] = digest
    return found


def changes(before: Fingerprints, after: Fingerprints) -> list[str]:
    """Give "added PATH", "removed PATH" or "changed PATH" for each, in path order."""
    lines = []
    for path in sorted(before.keys() | after.keys()):
        if path not in before:
            lines.append(f"added {path}")
        elif path not in after:
            lines.append(f"removed {path}")
        elif before[path] != after[path]:
            lines.append(f"changed {path}")
    return lines
