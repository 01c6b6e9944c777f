"""List what is in a learner's folder, without following a link."""

import os
from collections.abc import Iterator
from pathlib import Path

CACHES = {"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
# No command looks inside these, at any depth.
LEFT_ALONE = CACHES | {".git", ".labs", ".venv", ".vscode", ".idea", "node_modules"}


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
            if place.is_file() and not place.is_symlink():
                yield place.relative_to(folder).as_posix()
