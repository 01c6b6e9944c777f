"""What `labs class` found. `class.json` is these models, written out."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel

from labs.doctor.findings import Finding
from labs.storage.versioned import Record


class Status(StrEnum):
    """How one learner stands with one exercise."""

    SOLVED = "solved"
    TAKEN = "solution taken"
    SKIPPED = "skipped"
    FAILING = "failing"
    TO_DO = "to do"
    NOT_CHECKED = "not checked"
    NOT_REACHED = "not reached"


class Mark(NamedTuple):
    """A status, and for a failure its first cause."""

    status: Status
    why: str = ""
    loads: bool = True  # False if the check ended before it found a broken rule


class Folder(BaseModel):
    """A project or a lab, as it was handed in."""

    track: str
    step: str
    passed: int
    expected: int
    findings: list[Finding]


class Learner(BaseModel):
    """One submission. The project, if there is one, is the first folder."""

    name: str
    refused: str | None = None
    folders: list[Folder] = []
    exercises: dict[str, Status] = {}  # those that the learner has reached
    reasons: dict[str, str] = {}

    def status(self, exercise: str) -> Status:
        """The status of any exercise."""
        return self.exercises.get(exercise, Status.NOT_REACHED)

    def count(self, status: Status) -> int:
        """How many exercises have this status."""
        return list(self.exercises.values()).count(status)

    @property
    def lesson(self) -> str:
        """The lesson reached."""
        return self.folders[0].step if self.folders else ""

    @property
    def faults(self) -> list[Finding]:
        """What needs mending, in any folder."""
        return [f for folder in self.folders for f in folder.findings if f.fault]

    @property
    def troubles(self) -> list[str]:
        """The refusal, or the cause of each fault."""
        if self.refused:
            return [self.refused]
        return [f"{fault.symptom} {fault.cause}" for fault in self.faults]


class Column(BaseModel):
    """An exercise that at least one learner has reached."""

    id: str
    kind: str
    title: str
    lesson: str
    unit: str


class Stuck(NamedTuple):
    """An exercise that learners fail, and the most common cause."""

    exercise: Column
    names: list[str]
    why: str


class Report(Record):
    """A whole class."""

    exercises: list[Column]
    learners: list[Learner]

    def stuck(self) -> list[Stuck]:
        """The exercises that anyone fails, with the most learners first."""
        found = []
        for column in self.exercises:
            who = [x for x in self.learners if x.status(column.id) is Status.FAILING]
            if who:
                [(why, _)] = Counter(x.reasons[column.id] for x in who).most_common(1)
                found.append(Stuck(column, [x.name for x in who], why))
        return sorted(found, key=lambda stuck: -len(stuck.names))
