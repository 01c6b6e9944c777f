"""Write a class's report as a table, as CSV, as JSON and as one HTML page."""

import csv
import io
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from rich.cells import cell_len, set_cell_size

from labs.classroom.report import Learner, Report, Status
from labs.curriculum.steps import write_files
from labs.errors import LabsError
from labs.output import wrap

COUNTED = [Status.SOLVED, Status.TAKEN, Status.SKIPPED, Status.FAILING, Status.TO_DO]
WIDEST_NAME, MOST_STUCK = 21, 5
SIGNS = {
    Status.SOLVED: "✓",
    Status.TAKEN: "S",
    Status.SKIPPED: "\N{EN DASH}",
    Status.FAILING: "✗",
    Status.TO_DO: "○",
    Status.NOT_CHECKED: "?",
    Status.NOT_REACHED: "",
}


def as_table(report: Report) -> str:
    """A line for each learner, then where the room is stuck, then each diagnosis."""
    counted = ["Solved", "Taken", "Skipped", "Failing", "To do"]
    rows = [["Learner", "Lesson", "Tests", *counted]]
    for learner in report.learners:
        name = learner.name
        if cell_len(name) > WIDEST_NAME:
            name = set_cell_size(name, WIDEST_NAME - 3) + "..."
        if learner.refused:
            rows.append([name, "refused", "", *[""] * len(counted)])
        else:
            tests = "{0.passed}/{0.expected}".format(learner.folders[0])
            counts = [str(learner.count(status)) for status in COUNTED]
            rows.append([name, learner.lesson, tests, *counts])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [_line(row, widths) for row in rows]
    if stuck := report.stuck():
        lines.append("\nWhere the room is stuck:")
        for exercise, names, why in stuck[:MOST_STUCK]:
            lines += [f"  {exercise.id}: {len(names)} failing", wrap(why, "    ")]
    if troubled := [learner for learner in report.learners if learner.troubles]:
        lines.append("\nDiagnosis:")
        for learner in troubled:
            lines.append(f"  {learner.name}")
            lines += [wrap(trouble, "    ") for trouble in learner.troubles]
    return "\n".join(lines)


def _line(row: list[str], widths: list[int]) -> str:
    left = [set_cell_size(row[n], widths[n]) for n in (0, 1)]
    right = map(str.rjust, row[2:], widths[2:])
    return "  ".join([*left, *right]).rstrip()


def as_csv(report: Report) -> bytes:
    """A row for each learner. The byte-order mark makes Excel read accents."""
    names, text = [column.id for column in report.exercises], io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    totals = ["lesson", "tests passed", "tests expected", *COUNTED]
    writer.writerow(["learner", *totals, "diagnosis", *names])
    for learner in report.learners:
        marks = ["" if learner.refused else learner.status(name) for name in names]
        diagnosis = " ".join(learner.troubles)
        cells = [_text(learner.name), *_totals(learner), _text(diagnosis)]
        writer.writerow([*cells, *marks])
    return text.getvalue().encode("utf-8-sig")


def _totals(learner: Learner) -> list[str | int]:
    if learner.refused:
        return [""] * (3 + len(COUNTED))
    main = learner.folders[0]
    return [main.step, main.passed, main.expected, *map(learner.count, COUNTED)]


def _text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless a ' comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_html(report: Report, title: str) -> bytes:
    """One page, with no script and no other file."""
    source = Path(__file__).with_name("class.html").read_text(encoding="utf-8")
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = jinja.from_string(source).render(
        title=title, report=report, Status=Status, signs=SIGNS, most_stuck=MOST_STUCK
    )
    return page.encode(errors="replace")


def write_report(report: Report, title: str, out: Path) -> None:
    """Write the three files. A spreadsheet may hold the CSV open, so that is last."""
    files = {
        "class.json": report.to_bytes(),
        "class.html": as_html(report, title),
        "class.csv": as_csv(report),
    }
    try:
        write_files(out, files)
    except PermissionError as error:
        raise LabsError(
            f"Cannot write {error.filename}. If it is open in another program, close "
            "it. Then run the same command again."
        ) from None
