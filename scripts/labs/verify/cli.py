"""The command line of scripts/verify_snapshots.py."""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from labs.curriculum.course import Course, load_course
from labs.errors import LabsError
from labs.output import say, say_next, wrap
from labs.runtime.parallel import in_parallel
from labs.sync.drift import stored_steps
from labs.verify.states import verify_step

ROW = "{:<24}{:>9}{:>8}  {}"


def verify(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Snapshots, labs or lesson IDs."),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Build each environment anew.")
    ] = False,
    lessons: Annotated[
        bool, typer.Option("--lessons", help="Verify the state after each lesson too.")
    ] = False,
) -> None:
    """Run each snapshot's and lab's tests on a copy, and compare with the manifests."""
    course = load_course()
    steps = chosen_steps(course, names or [], lessons)
    print(ROW.format("Step", "Declared", "Passed", "Result"))
    faulty = []
    with tempfile.TemporaryDirectory() as memo:
        for verdict in in_parallel(
            lambda step: verify_step(course, step, Path(memo), fresh), steps
        ):
            result = "FAULT" if verdict.faults else "ok"
            row = ROW.format(verdict.step, verdict.declared, verdict.passed, result)
            print(row, flush=True)
            faulty += [verdict] if verdict.faults else []
    for verdict in faulty:
        say(f"\n{verdict.step}")
        say("\n".join(verdict.faults), indent="  ")
    if faulty:
        say_next("fix these. `labs sync --files` carries an owner's edit forward.")
        raise typer.Exit(1)


def chosen_steps(course: Course, names: list[str], lessons: bool) -> list[str]:
    """The steps to verify, in course order. No name means every snapshot and lab."""
    chosen = {course.step(name.rstrip("/\\")) for name in names}
    chosen = chosen or set(stored_steps(course))
    for unit in course.units:
        if lessons and unit.last_step in chosen:
            chosen |= {lesson.id for lesson in unit.lessons}
    return [step for track in course.tracks for step in track.steps if step in chosen]


def main() -> None:
    app = typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.command()(verify)
    try:
        app()
    except (LabsError, OSError) as error:
        print(wrap(str(error)), file=sys.stderr)
        sys.exit(2)
