"""`labs class`: grade a folder of learners' projects, or repair some of them."""

import os
import sys
import tempfile
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from labs.changes.preview import shortened
from labs.classroom.formats import as_table, write_report
from labs.classroom.grading import grade_class
from labs.classroom.intake import REPORT, Submission, one_line, submissions_in
from labs.classroom.repairing import chosen, plan_repair
from labs.classroom.report import Learner
from labs.curriculum.course import Course, load_course
from labs.curriculum.steps import requirements_at
from labs.errors import LabsError
from labs.options import Yes
from labs.output import agree, say, say_next
from labs.project.locating import open_for_repair
from labs.project.workspace import shown
from labs.runtime.envs import cached_python


def command(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="Holds one ZIP or folder for each learner."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For the report. Default: DIR/class-report."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=64, help="Learners at a time. Default: one a core."),
    ] = None,
    timeout: Annotated[
        int, typer.Option(min=1, max=3600, help="Seconds for one run of the checks.")
    ] = 60,
    reset: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Repair this learner's project. Repeatable."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Grade a class. This runs the learners' code, and is no sandbox."""
    # It names the instructor's own project, which no learner's lab may import.
    os.environ.pop("RESOLUTION_WORKFLOW", None)
    course, folder = load_course(), folder.expanduser().resolve()
    out = (out or folder / REPORT).expanduser().resolve()
    submissions = [s for s in _submissions(course, folder) if s.path != out]
    if not submissions:
        raise LabsError(f"{shown(folder)} is empty. Put the learners' ZIP files in it.")
    if reset:
        _repair(course, chosen(submissions, reset), out, yes)
        return

    # Fail now, and not after the whole class, if either of these cannot be made.
    out.mkdir(parents=True, exist_ok=True)
    cached_python(requirements_at(course, "start"))
    done = count(1)

    def progress(learner: Learner) -> None:
        print(f"[{next(done)}/{len(submissions)}] {learner.name}", file=sys.stderr)

    jobs = jobs or min(8, os.cpu_count() or 1)
    report = grade_class(
        course, submissions, jobs=jobs, timeout=timeout, on_done=progress
    )
    print(as_table(report))
    write_report(report, one_line(folder.name), out)
    page = one_line(shown(out / "class.html"))
    say_next(f"open this page. class.csv and class.json are beside it.\n  {page}")


def _submissions(course: Course, folder: Path) -> list[Submission]:
    advice = "Name a folder that holds one ZIP file or folder for each learner."
    if not folder.is_dir():
        first = "Unpack it first. " if folder.is_file() else ""
        raise LabsError(f"{shown(folder)} is not a folder. {first}{advice}")
    if folder == course.root or open_for_repair(course, folder):
        raise LabsError(f"{shown(folder)} is one project, or the course. {advice}")
    return submissions_in(folder)


def _repair(
    course: Course, submissions: list[Submission], out: Path, yes: bool
) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        repairs = []
        for number, each in enumerate(submissions):
            try:
                repairs.append(plan_repair(course, each, Path(name, str(number)), out))
            except LabsError as error:
                raise LabsError(f"{each.name}: {error} Nothing was changed.") from None
        for repair in repairs:
            for reset in repair.resets:
                workspace = reset.workspace
                say(f"{repair.name}: {workspace.track.name}, at {workspace.step}")
                say(shortened(reset.lines()) or "  No file would change.")
        agree("Go ahead? Their files are backed up first.", yes)
        for repair in repairs:
            repair.apply()
            place = shown(repair.copy_to or repair.folders[0].folder)
            how = "A repaired copy is in" if repair.copy_to else "Repaired in place"
            say(f"{repair.name}: {how}:\n  {one_line(place)}")
    say_next("give the folders back. In each, `labs undo` takes the repair back.")
