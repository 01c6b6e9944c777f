"""`labs class`: grade a folder of learners' projects, or repair some of them."""

import os
import sys
import tempfile
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from labs.changes.preview import shortened
from labs.classroom.assembling import FEEDBACK, add_listing, finish, people_of
from labs.classroom.attempts import REPORT, Submission
from labs.classroom.downloads import list_class
from labs.classroom.formats import as_table, feedback_pages, write_report
from labs.classroom.gradebook import (
    Gradebook,
    as_gradebook,
    as_notices,
    check_gradebook,
)
from labs.classroom.grading import grade_class
from labs.classroom.kept import Kept
from labs.classroom.names import one_line
from labs.classroom.points import read_points
from labs.classroom.repairing import answers_lost, chosen, plan_repair
from labs.classroom.report import Learner, Report
from labs.classroom.roster import read_roster
from labs.classroom.rubric import (
    SHEET,
    blank_sheet,
    enter_marks,
    read_rubric,
    read_sheet,
)
from labs.classroom.running import Session
from labs.curriculum.course import Course, load_course
from labs.curriculum.steps import Files, requirements_at
from labs.errors import LabsError
from labs.options import Yes
from labs.output import agree, say, say_next
from labs.project.workspace import shown
from labs.runtime.envs import cached_python
from labs.runtime.limits import Limits


def command(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR", help="Holds the hand-ins. Or the ZIP of a whole assignment."
        ),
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
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The class list, as a CSV file."),
    ] = None,
    gradebook: Annotated[
        Gradebook | None, typer.Option(help="Also write gradebook.csv, to import.")
    ] = None,
    points: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="What counts. Default: 1 point an exercise."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="For the capstone. Default: a fresh one."
        ),
    ] = None,
    memory: Annotated[
        int, typer.Option(metavar="MB", min=100, help="For one run of the checks.")
    ] = Limits().memory,
    again: Annotated[
        bool, typer.Option("--again", help="Check unchanged hand-ins too.")
    ] = False,
    github: Annotated[
        bool, typer.Option("--github", help="Tell GitHub Actions one learner's points.")
    ] = False,
) -> None:
    """Grade a class. This runs the learners' code, and is no sandbox."""
    # It names the instructor's own project, which no learner's lab may import.
    os.environ.pop("RESOLUTION_WORKFLOW", None)
    course, folder = load_course(), _place(folder)
    out = _place(out or (folder.parent if folder.is_file() else folder) / REPORT)
    own = [_place(file) for file in (roster, points) if file]
    people = read_roster(_place(roster)) if roster else None
    scheme = read_points(course, _place(points) if points else None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        listing = list_class(course, folder, scratch / "class", people, out, own)
        if reset:
            _repair(course, chosen(listing.submissions, reset), out, scratch, yes)
            return

        # Fail now, and not after the whole class, if one of these cannot be done.
        rows, rubric = people_of(listing, people is not None), read_rubric(course)
        if gradebook:
            check_gradebook(gradebook, people, list(rows.values()))
        if github and len(listing.submissions) > 1:
            raise LabsError("--github is for a folder with one learner's work in it.")
        sheet = read_sheet(out / SHEET, rubric) if (out / SHEET).exists() else []
        out.mkdir(parents=True, exist_ok=True)
        cached_python(requirements_at(course, "start"))

        session = Session(Limits(memory), seed)
        kept = Kept(course, out, (timeout, session.limits), again)
        report = _grade(course, listing.submissions, jobs, timeout, session, kept)
    add_listing(report, listing)
    report.rubric = rubric
    enter_marks(report.learners, sheet, out / SHEET)
    finish(course, report, scheme)
    print(as_table(report))
    files = feedback_pages(course, report)
    if gradebook:
        files["gradebook.csv"] = as_gradebook(gradebook, report, rows)
    _write(report, one_line(folder.name), out, files)
    if github:
        print(as_notices(report))
    if gradebook and (left := [x.name for x in report.learners if x.name not in rows]):
        say(f"Not in gradebook.csv, as they are not on the roster: {'; '.join(left)}.")
    page = one_line(shown(out / "class.html"))
    say_next(f"open this page. The other files are beside it.\n  {page}")


def _place(path: Path) -> Path:
    return path.expanduser().resolve()


def _grade(
    course: Course,
    submissions: list[Submission],
    jobs: int | None,
    timeout: int,
    session: Session,
    kept: Kept,
) -> Report:
    done = count(1)

    def progress(learner: Learner) -> None:
        print(f"[{next(done)}/{len(submissions)}] {learner.name}", file=sys.stderr)

    report = grade_class(
        course,
        submissions,
        jobs=jobs or min(8, os.cpu_count() or 1),
        timeout=timeout,
        on_done=progress,
        session=session,
        kept=kept,
    )
    kept.tidy()
    return report


def _write(report: Report, title: str, out: Path, files: Files) -> None:
    """What an earlier run wrote, and this one does not, would now be wrong."""
    for old in (out / FEEDBACK).glob("* feedback*.html"):
        old.unlink()
    if report.rubric and not (out / SHEET).exists():  # It is then the instructor's.
        files = files | {SHEET: blank_sheet(report)}
    write_report(report, title, out, files)
    if "gradebook.csv" not in files and (out / "gradebook.csv").exists():
        say("gradebook.csv is from an earlier run. To renew it, add --gradebook.")
    if report.rubric:
        say("Enter the capstone's marks in this sheet, and run the same command again:")
        say(f"  {one_line(shown(out / SHEET))}")


def _repair(
    course: Course, submissions: list[Submission], out: Path, scratch: Path, yes: bool
) -> None:
    repairs = []
    for number, each in enumerate(submissions):
        in_place, copy = not each.path.is_relative_to(scratch), scratch / str(number)
        try:
            repairs.append(plan_repair(course, each, copy, out, in_place))
        except LabsError as error:
            raise LabsError(f"{each.name}: {error} Nothing was changed.") from None
    for repair in repairs:
        for reset in repair.resets:
            workspace = reset.workspace
            say(f"{repair.name}: {workspace.track.name}, at {workspace.step}")
            say(shortened(reset.lines()) or "  No file would change.")
            if lost := answers_lost(reset):
                say(f"  This replaces their own code for: {', '.join(lost)}.")
    agree("Go ahead? Their files are backed up first.", yes)
    for repair in repairs:
        repair.apply()
        place = shown(repair.copy_to or repair.folders[0].folder)
        how = "A repaired copy is in" if repair.copy_to else "Repaired in place"
        say(f"{repair.name}: {how}:\n  {one_line(place)}")
        for fault in repair.faults_left():
            say(f"  Still to mend by hand: {fault}")
    say_next("give the folders back. In each, `labs undo` takes the repair back.")
