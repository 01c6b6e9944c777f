"""`labs prove`: show that each exercise's check tells right from wrong."""

from typing import Annotated

import typer

from labs.curriculum.course import load_course
from labs.errors import LabsError
from labs.output import say, say_next
from labs.proofs.prove import prove
from labs.runtime.parallel import in_parallel


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...", help="Exercises, lessons, modules or labs."
        ),
    ] = None,
    show: Annotated[
        bool, typer.Option("--show", help="Show what each wrong answer is told.")
    ] = False,
) -> None:
    """For maintainers: starters fail, right answers pass, wrong answers fail."""
    course = load_course()
    exercises = course.exercises_in(names or [])
    if not exercises:
        raise LabsError("There is no exercise to prove. `labs list` shows them all.")
    proven = 0
    told: dict[str, dict[str, str]] = {exercise.id: {} for exercise in exercises}
    results = in_parallel(lambda each: prove(course, each, told[each.id]), exercises)
    for exercise, faults in zip(exercises, results, strict=True):
        if faults:
            say(f"FAULT   {exercise.id}")
            say("\n".join(faults), indent="  ")
        else:
            right, wrong = len(exercise.right), len(exercise.wrong)
            say(f"proven  {exercise.id} ({right} right and {wrong} wrong answers)")
            proven += 1
        for why, text in told[exercise.id].items() if show else []:
            say(f"{why}:\n{text}", indent="  ")
    say(f"\n{proven} of {len(exercises)} proven.")
    if proven < len(exercises):
        say_next("fix each fault, then run `labs prove` with that exercise's ID.")
        raise typer.Exit(1)
    say_next("run `labs sync --check` to see that the pages still match.")
