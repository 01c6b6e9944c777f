"""A copy of each answer as it last passed, in `.labs/answers/EXERCISE/`."""

from contextlib import suppress
from pathlib import Path

from labs.curriculum.manifest import Exercise
from labs.curriculum.steps import Files
from labs.storage.files import read_file
from labs.storage.versioned import DamagedError, Record, read_record

PASSED = ".labs/answers"


class Passed(Record):
    """`record.json`. The answer itself is in `files/` beside it."""

    step: str  # where the folder was when it passed


def as_passed(exercise: Exercise, step: str, answer: Files) -> Files:
    """The files that keep this answer."""
    top = f"{PASSED}/{exercise.id}"
    copies = {f"{top}/files/{path}": content for path, content in answer.items()}
    return copies | {f"{top}/record.json": Passed(step=step).to_bytes()}


def read_passed(folder: Path, exercise: Exercise) -> tuple[str | None, Files]:
    """The step and the files of the answer that was kept, if there is one."""
    top = f"{PASSED}/{exercise.id}"
    with suppress(DamagedError):  # or absent
        step = read_record(folder, f"{top}/record.json", Passed, "").step
        found = {
            p: read_file(folder, f"{top}/files/{p}") for p in exercise.answer_paths
        }
        return step, {path: text for path, text in found.items() if text is not None}
    return None, {}
