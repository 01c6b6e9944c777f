"""Reads the question bank: a questions.toml in each module and lab."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from labs.curriculum.course import Course, Unit
from labs.curriculum.manifest import Entry, Manifest, read_manifest
from labs.errors import LabsError

Line = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\r\n]+$")]


class Answer(Entry):
    """One choice, and why it is right or wrong."""

    say: Line
    why: Line


@dataclass(frozen=True)
class Choice:
    """An answer, as a learner is offered it."""

    say: str
    why: str
    is_right: bool
    key: str  # a hash of the question and the answer


class Question(Entry):
    """A situation, and what one could do or conclude. Its text is one-line Markdown."""

    lesson: str
    ask: Line
    right: Answer
    wrong: list[Answer] = Field(min_length=2, max_length=4)

    @model_validator(mode="after")
    def _choices_differ(self) -> Self:
        if len({choice.say for choice in self.choices}) != len(self.choices):
            raise ValueError("two choices say the same")
        return self

    @property
    def choices(self) -> list[Choice]:
        """Every choice. A hash orders them, so an author's habits give nothing away."""
        choices = [
            Choice(a.say, a.why, a is self.right, _hash(self.ask + a.say))
            for a in (self.right, *self.wrong)
        ]
        return sorted(choices, key=lambda choice: choice.key)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Bank(Manifest):
    """questions.toml"""

    questions: list[Question]


def questions_of(course: Course, unit: Unit) -> dict[str, Question]:
    """A module's or a lab's questions, if any, by names such as `m02-l1-q3`."""
    path = unit.folder / "questions.toml"
    if not path.exists():
        return {}
    lessons = [lesson.id for lesson in unit.lessons]
    named, seen = {}, Counter[str]()
    for question in read_manifest(course.root, path, Bank).questions:
        if question.lesson not in lessons:
            raise LabsError(
                f"{course.name_of(path)} has a question on {question.lesson!r}. "
                f"Use one of {', '.join(lessons)}."
            )
        seen[question.lesson] += 1
        named[f"{question.lesson}-q{seen[question.lesson]}"] = question
    return named


def questions_on(course: Course, lesson_id: str) -> dict[str, Question]:
    """One lesson's questions."""
    bank = questions_of(course, course.unit_of(course.lesson(lesson_id)))
    return {name: each for name, each in bank.items() if each.lesson == lesson_id}
