"""List what is in a learner's folder, without following a link."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

CACHES = {"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
# No command looks inside these, at any depth.
LEFT_ALONE = CACHES | {".git", ".labs", ".venv", ".vscode", ".idea", "node_modules"}
# A name that Windows, or UTF-8, cannot hold is no part of a project.
ODD = re.compile(r"[:\\\x00-\x1f\ud800-\udfff]")
Stamps = set[tuple[str, int, int]]  # a path in small letters, its size, and its time


def is_link(place: Path) -> bool:
    """True for a symlink, and for a Windows junction, which its real path betrays."""
    return place.is_symlink() or place.resolve() != place.parent.resolve() / place.name


def is_environment(names: Iterable[str]) -> bool:
    """Whether a folder with these entries holds installed packages, by any tool."""
    return any(
        n in ("pyvenv.cfg", "conda-meta") or n.endswith(".dist-info") for n in names
    )


def files_in(folder: Path, under: str = "") -> Iterator[str]:
    """Each plain file, as a path in the folder. Environments and caches don't count."""
    for parent, folders, names in os.walk(folder / under):
        if Path(parent) != folder / under and is_environment([*folders, *names]):
            folders.clear()
            continue
        folders[:] = sorted(
            n for n in folders if n not in LEFT_ALONE and not is_link(Path(parent, n))
        )
        for name in sorted(names):
            place = Path(parent, name)
            path = place.relative_to(folder).as_posix()
            if place.is_file() and not place.is_symlink() and not ODD.search(path):
                yield path


def stamps(folder: Path) -> Stamps:
    """Take these before working out a plan. They betray a file that is saved later."""
    found: Stamps = set()
    for path in [*files_in(folder), ".labs/progress.json"]:
        with suppress(OSError):
            about = (folder / path).stat()
            found.add((path.lower(), about.st_size, about.st_mtime_ns))
    return found
