"""`labs hint`: show one more hint."""

from typing import Annotated

import typer

from labs.checks.answers import open_answer
from labs.output import say, say_next
from labs.project.progress import editing_progress
from labs.project.workspace import find_workspace


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[EXERCISE]", help="Default: the first still to do."),
    ] = None,
) -> None:
    """Show one more hint. Each gives away more than the one before."""
    answer = open_answer(find_workspace(), name)
    exercise, total = answer.exercise, len(answer.exercise.hints)
    with editing_progress(answer.owner.folder, answer.owner.step) as progress:
        count = min(progress.hints.get(exercise.id, 0) + 1, total)
        progress.hints[exercise.id] = count
    say(f"{exercise.id}: {exercise.title}")
    for number, hint in enumerate(exercise.hints[:count], 1):
        say(f"\nHint {number} of {total}:")
        say(hint.strip(), indent="  ")
    more = "hint" if count < total else "solution"
    say_next(f"try it, then run `labs check {exercise.id}`.")
    say(f"Still stuck? Run `labs {more} {exercise.id}`.")
