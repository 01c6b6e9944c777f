"""`labs check`: run the course's checks on the learner's answers."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from labs.checks.answers import answer_to, chosen_exercises, next_lesson, not_started
from labs.checks.runner import NOT_CODE
from labs.output import say, say_next
from labs.project.workspace import Workspace, find_workspace


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[EXERCISE]", help="Default: all of this lesson's."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again each time you save a file.")
    ] = False,
) -> None:
    """Check your answers, with the course's own copy of each check."""
    workspace = find_workspace()
    if watch:
        _watch(workspace, name)
    elif not _check(workspace, name):
        raise typer.Exit(1)


def _check(workspace: Workspace, name: str | None) -> bool:
    course, failed = workspace.course, []
    answers = [answer_to(workspace, each) for each in chosen_exercises(workspace, name)]
    for answer in answers:
        exercise = answer.exercise
        if exercise.kind == "turn" and not answer.arrived:
            say(f"FAIL  {exercise.id}: not started")
            say(str(not_started(exercise, course.lesson_of(exercise).id)), indent="  ")
            failed.append(exercise.id)
            continue
        result = answer.check()
        say(f"{'PASS' if result.ok else 'FAIL'}  {exercise.id}: {result.summary}")
        if not result.ok:
            print(result.explain())
            failed.append(exercise.id)
        elif answer.earns_credit():
            answer.record("solved")

    owner = answers[0].owner
    settled = {*owner.progress.exercises, *(a.exercise.id for a in answers)}
    left = [exercise.id for exercise in owner.exercises if exercise.id not in settled]
    if failed:
        say_next(f"edit your answer and check again, or run `labs hint {failed[0]}`.")
    elif left:
        say_next(f"go on with the lesson, then run `labs check {left[0]}`.")
    else:
        say_next(next_lesson(owner))
    return not failed


def _watch(workspace: Workspace, name: str | None) -> None:
    import watchfiles  # Only --watch pays for this import.

    exercises = chosen_exercises(workspace, name)
    folders = {answer_to(workspace, exercise).home.folder for exercise in exercises}

    def is_code(_change: watchfiles.Change, path: str) -> bool:
        file = Path(path)
        inside = (file.relative_to(f) for f in folders if file.is_relative_to(f))
        return file.suffix in (".py", ".toml", ".json", ".md") and any(
            {*NOT_CODE, "work"}.isdisjoint(relative.parts) for relative in inside
        )

    # The first, empty batch comes once the watcher runs, so no save is missed.
    batches = watchfiles.watch(
        *folders, watch_filter=is_code, rust_timeout=200, yield_on_timeout=True
    )
    with suppress(KeyboardInterrupt):
        for count, changes in enumerate(batches):
            if changes or count == 0:
                _check(find_workspace(workspace.course, workspace.folder), name)
                say("\nWatching: save a file to check again. Press Ctrl+C to stop.\n")
