"""`labs counts`: propose the test counts that the manifests should declare."""

from typing import Annotated

import typer

from labs.changes.diffs import diff
from labs.curriculum.course import Course, load_course
from labs.errors import LabsError
from labs.output import say, say_next
from labs.runtime.parallel import in_parallel
from labs.sync.drift import declared_steps
from labs.verify.counts import count_tests, with_counts


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STEP]...",
            help="Count from this lesson, snapshot or lab on. Default: everything.",
        ),
    ] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Write the new counts.")
    ] = False,
) -> None:
    """For maintainers: count the tests at each step, and show new counts as a diff."""
    course = load_course()
    steps = _chosen(course, names or [])
    found = in_parallel(lambda step: _count(course, step), steps)
    counts = {s: n for s, n in zip(steps, found, strict=True) if n is not None}
    files = with_counts(course, counts)
    for file, new in files.items():
        name = course.name_of(file)
        print(diff(file.read_bytes(), new, name, f"{name} (counted)"))
        if write:
            file.write_bytes(new)
    if fewer := [step for step in counts if counts[step] < course.tests_at(step)]:
        say(f"Fewer tests than declared at {', '.join(fewer)}. Was one lost?")
    if len(counts) < len(steps):
        say_next("fix the tests that cannot be collected. Their counts stay.")
        raise typer.Exit(1)
    if not files:
        say(f"Each count is as declared ({len(steps)} counted).")
    elif write:
        say_next("run `labs sync`, as the pages show these counts too.")
    else:
        say_next("if you meant each change, run the same command with --write.")
        raise typer.Exit(1)


def _chosen(course: Course, names: list[str]) -> list[str]:
    """A count holds every earlier test, so each later step is counted too."""
    named = {course.step(name.rstrip("/\\")) for name in names}
    chosen = []
    for track in course.tracks:
        starts = [0] if not named or track.name in named else []
        starts += [done for step, done in track.steps.items() if step in named]
        chosen += declared_steps(track)[min(starts) :] if starts else []
    return chosen


def _count(course: Course, step: str) -> int | None:
    try:
        return count_tests(course, step)
    except LabsError as error:
        say(f"{error}\n")
        return None
