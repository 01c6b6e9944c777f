"""The modules and labs as the site lists them: in order, numbered, with their paths."""

import re
from dataclasses import dataclass

from labs.curriculum.course import Course, Unit
from labs.curriculum.manifest import Lesson


@dataclass(frozen=True)
class Stop:
    """One lesson."""

    lesson: Lesson
    number: str  # `2.1`, or `1` in a lab
    page: str

    @property
    def title(self) -> str:
        """Its number and its title."""
        return f"{self.number} {self.lesson.title}"

    @property
    def changes(self) -> str:
        """The page that shows what it changes."""
        return f"changes/{self.lesson.id}.md"


@dataclass(frozen=True)
class Part:
    """One module or lab."""

    unit: Unit
    number: int | None  # A lab has none.
    folder: str
    summary: str
    stops: list[Stop]

    @property
    def title(self) -> str:
        """Its number, if it has one, and its title."""
        return f"{self.number or ''} {self.unit.title}".strip()

    @property
    def page(self) -> str:
        """Its overview."""
        return f"{self.folder}/README.md"


def outline(course: Course) -> list[Part]:
    """Each module, then each lab. The README gives their order and summaries."""
    readme = (course.root / "README.md").read_text(encoding="utf-8-sig")
    row = re.compile(r"^\| \[.*?\]\(([^()]+)/README\.md\) \| (.+?) \|$", re.MULTILINE)
    summaries: dict[str, str] = dict(row.findall(readme))
    parts = []
    for index, unit in enumerate(course.units, start=1):
        number = None if unit.name in course.labs else index
        folder = course.name_of(unit.folder)
        prefix = f"{number}." if number else ""
        stops = [
            Stop(lesson, f"{prefix}{count}", f"{folder}/{lesson.page}")
            for count, lesson in enumerate(unit.lessons, start=1)
        ]
        parts.append(Part(unit, number, folder, summaries.get(folder, ""), stops))
    order = [*summaries, *(part.folder for part in parts)]
    return sorted(parts, key=lambda p: (not p.number, p.number, order.index(p.folder)))
