"""List what is in a learner's folder, without following a link."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

CACHES = {"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
# No command looks inside these, at any depth.
LEFT_ALONE = CACHES | {".git", ".labs", ".venv", ".vscode", ".idea", "node_modules"}
# A name that Windows, or UTF-8, cannot hold is no part of a project.
ODD = re.compile(r"[:\\\x00-\x1f\ud800-\udfff]")


def is_link(place: Path) -> bool:
    """True for a symlink, and for a Windows junction, which its real path betrays."""
    return place.is_symlink() or place.resolve() != place.parent.resolve() / place.name


def files_in(folder: Path, under: str = "") -> Iterator[str]:
    """Each plain file, as a path in the folder. Environments and caches don't count."""
    for parent, folders, names in os.walk(folder / under):
        folders[:] = sorted(
            name
            for name in folders
            if name not in LEFT_ALONE
            and not is_link(Path(parent, name))
            and not Path(parent, name, "pyvenv.cfg").exists()
        )
        for name in sorted(names):
            place = Path(parent, name)
            path = place.relative_to(folder).as_posix()
            if place.is_file() and not place.is_symlink() and not ODD.search(path):
                yield path
