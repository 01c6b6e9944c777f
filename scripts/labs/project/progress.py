"""What the learner has done, kept in `.labs/progress.json` in their folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt

from labs.storage.files import replace_record
from labs.storage.plan import folder_lock
from labs.storage.versioned import Record, read_record

PROGRESS = ".labs/progress.json"
Outcome = Literal["solved", "solution taken", "skipped"]


class Progress(Record):
    """Put `{PROGRESS: progress.to_bytes()}` last in a plan, so that undo covers it."""

    step: str  # the step that the files are at, to-dos apart
    started: list[str] = []  # the lessons that `labs start` was run for
    exercises: dict[str, Outcome] = {}
    hints: dict[str, NonNegativeInt] = {}  # how many were shown
    project: str | None = None  # in a lab: the name of the project's folder beside it


def read_progress(folder: Path) -> Progress | None:
    """The folder's progress, or None if it has none yet."""
    if not (folder / PROGRESS).is_file():
        return None
    fix = "Delete that file. labs will then work out your lesson from your code."
    return read_record(folder, PROGRESS, Progress, fix)


@contextmanager
def editing_progress(folder: Path, step: str) -> Iterator[Progress]:
    """Change the progress alone, with no backup. `step` is for a folder with none."""
    with folder_lock(folder):
        progress = read_progress(folder) or Progress(step=step)
        yield progress
        replace_record(folder, PROGRESS, progress.to_bytes())
