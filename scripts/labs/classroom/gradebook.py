"""Write scores in the forms that Canvas, Moodle and GitHub read."""

import json
from collections.abc import Mapping
from enum import StrEnum

from labs.classroom.report import Learner, Report
from labs.classroom.roster import Person, Roster
from labs.classroom.tables import Cell, write_table
from labs.errors import LabsError


class Gradebook(StrEnum):
    """The platforms that import a CSV file."""

    CANVAS = "canvas"
    MOODLE = "moodle"


def check_gradebook(
    kind: Gradebook, roster: Roster | None, people: list[Person]
) -> None:
    """Refuse before the grading, if the platform could not tell who is who."""
    if kind is Gradebook.MOODLE and not any(p.email or p.number for p in people):
        lacks = "Your roster has neither" if roster else "A hand-in has neither"
        raise LabsError(
            f"Moodle finds a learner by e-mail address or ID number. {lacks}. In "
            "Moodle, choose Grades, Export, Plain text file. Give that with --roster."
        )


def as_gradebook(
    kind: Gradebook, report: Report, people: Mapping[str, Person]
) -> bytes:
    """A row for each of `people`, who go by the report's names."""
    titles = list(report.assignments)
    rows: list[list[Cell]] = [["Full name", "ID number", "Email address", *titles]]
    if kind is Gradebook.CANVAS:  # It wants exactly these, in this order.
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
            ["Points Possible", "", "", "", "", *report.assignments.values()],
        ]
    for learner in report.learners:
        if person := people.get(learner.name):
            who = [person.name, person.number, person.email]
            if kind is Gradebook.CANVAS:
                who = [person.name, person.canvas, person.number, person.login]
                who.append(person.section)
            rows.append([*who, *scores_of(learner)])
    return write_table(rows, "utf-8")  # No person opens it, so it needs no mark.


def scores_of(learner: Learner) -> list[Cell]:
    """An empty cell leaves the decision to the instructor. A zero would make it."""
    return [
        "" if s.points is None or (s.undecided and not s.points) else s.points
        for s in learner.scores.values()
    ]


def as_notices(report: Report) -> str:
    """The workflow commands that GitHub shows on a commit, and Classroom reads.

    They count checks alone, because nobody has marked by the rubric at a push.
    """
    points = round(sum(x for each in report.learners for x in each.earned.values()), 2)
    most = round(sum(report.worth.values()), 2)
    totals = json.dumps({"totalPoints": points, "maxPoints": most})
    return (
        f"::notice title=Autograding complete::Points {points:g}/{most:g}\n"
        f"::notice title=Autograding report::{totals}"
    )
