"""Carries each file forward from the snapshot that owns it, and loses no edit."""

import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from labs.curriculum.course import Course
from labs.runtime.envs import cache_folder
from labs.verify.drift import find_drift, stored_steps


@dataclass
class Carried:
    done: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    backup: Path | None = None


def carry_forward(course: Course) -> Carried:
    """Copy owners over their stale copies. A copy that was edited last is refused."""
    result = Carried()
    for drift in [d for step in stored_steps(course) for d in find_drift(course, step)]:
        file, owner = drift.file, drift.owner
        if owner is None:
            result.refused.append(drift.describe(course.root))
            continue
        name = file.relative_to(course.root)
        if file.exists():
            if file.stat().st_mtime_ns > owner.stat().st_mtime_ns:
                result.refused.append(
                    f"{drift.describe(course.root)} It was edited after its owner, so "
                    "it stays. Move the edit to the owner, or declare the file in a "
                    "lesson, or delete this copy to drop the edit."
                )
                continue
            # An older copy may hold an edit too, so it is saved all the same.
            result.backup = result.backup or _new_backup()
            _copy(file, result.backup / name)
        _copy(owner, file)
        source = owner.relative_to(course.root).as_posix()
        result.done.append(f"{name.as_posix()} now equals {source}, its owner.")
    return result


def _new_backup() -> Path:
    backups = cache_folder() / "sync-backups-1"
    backups.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix="", dir=backups))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)
