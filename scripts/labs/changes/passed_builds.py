"""Choose the learner's passed Builds that stay when the course's files come back."""

import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from labs.checks.runner import run_tests
from labs.curriculum.course import builds
from labs.curriculum.manifest import Exercise
from labs.curriculum.python_merge import with_builds
from labs.curriculum.steps import Files, files_at, plain
from labs.curriculum.todos import function_text, with_todo
from labs.errors import LabsError
from labs.project.inventory import Inventory, open_builds
from labs.project.passed import read_passed

PATIENCE = 60  # seconds for one run of the tests
Choice = dict[str, list[Files]]  # for each Build, its versions. The first is chosen.


def with_passed_builds(
    inventory: Inventory, paths: Collection[str], trial: bool
) -> tuple[Files, list[str], list[str]]:
    """The expected files with those Builds in them, who stays, and who does not.

    A Build stays as it last passed, or else as it stands, if the tests pass with it.
    With no `trial` no code is run, so only a copy that is known to have passed stays.
    """
    workspace = inventory.workspace
    found = {
        each.id: versions
        for each in builds(workspace.track.lessons[: workspace.done])
        if workspace.progress.exercises.get(each.id) == "solved"
        and any(path in paths for path in each.answer_paths)
        and any(versions := _versions(inventory, each))
    }
    choice: Choice = {name: [copy] for name, (copy, _) in found.items() if copy}
    with suppress(LabsError, OSError):  # A reset must work when nothing else does.
        if trial:
            every = {name: [v for v in pair if v] for name, pair in found.items()}
            choice = _sift(inventory, {}, every)
    files = _laid_in(inventory, choice)
    for exercise in open_builds(workspace):
        for path, name in exercise.functions:
            files[path] = with_todo(files[path], name, exercise)
    return files, list(choice), [name for name in found if name not in choice]


def _versions(inventory: Inventory, exercise: Exercise) -> tuple[Files, Files]:
    """The copy that was kept, and the files as they stand. Empty if of no use."""
    workspace, solved = inventory.workspace, inventory.solved

    def texts(files: Files) -> list[bytes | None]:
        return [function_text(files.get(p, b""), n) for p, n in exercise.functions]

    def own(files: Files) -> Files:
        whole = None not in texts(files) + texts(solved)
        return files if whole and texts(files) != texts(solved) else {}

    moved = {twin: inventory.read(path) for path, twin in inventory.lookalikes.items()}
    now = {p: inventory.read(p) or moved.get(p) or b"" for p in exercise.answer_paths}
    if texts(now) == texts(solved):
        return {}, {}
    step, copy = read_passed(workspace.folder, exercise)
    # A later lesson may have rewritten the function.
    fits = step in workspace.track.steps and texts(solved) == texts(
        files_at(workspace.course, step)
    )
    return own(copy) if fits else {}, own(now)


def _sift(inventory: Inventory, good: Choice, doubtful: Choice) -> Choice:
    """Add to `good` the doubtful Builds that pass. Mostly, one run is enough."""
    if not doubtful or _passes(inventory, good | doubtful):
        return good | doubtful
    items = list(doubtful.items())
    if half := len(items) // 2:
        good = _sift(inventory, good, dict(items[:half]))
        return _sift(inventory, good, dict(items[half:]))
    return _sift(inventory, good, {name: v[1:] for name, v in items if v[1:]})


def _laid_in(inventory: Inventory, choice: Choice) -> Files:
    files = dict(inventory.solved)
    for exercise, versions in choice.items():
        for path, name in inventory.workspace.course.exercise(exercise).functions:
            mine = plain(versions[0][path])
            files[path] = with_builds(files[path], mine, [name])
    return files


def _passes(inventory: Inventory, choice: Choice) -> bool:
    workspace = inventory.workspace
    with tempfile.TemporaryDirectory() as empty:
        result = run_tests(
            workspace.course,
            workspace.step,
            Path(empty),
            overlay=_laid_in(inventory, choice),
            timeout=PATIENCE,
            project=workspace.imported_project,
        )
    return result.ok
