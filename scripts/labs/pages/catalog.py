"""Lists the course's pages, and the step that each of them speaks of."""

from dataclasses import dataclass
from pathlib import Path

from labs.curriculum.course import Course
from labs.curriculum.manifest import Lesson
from labs.errors import LabsError


@dataclass(frozen=True)
class Page:
    path: Path
    name: str  # its path in the course
    step: str | None = None  # where its listings come from
    lesson: Lesson | None = None
    strict: bool = False  # replayed always, and with no unmarked block
    optional: bool = False  # belongs to an optional lab


def all_pages(course: Course) -> list[Page]:
    """Each module's and lab's pages, then the manual."""
    pages: dict[Path, Page] = {}

    def add(
        path: Path,
        step: str | None = None,
        lesson: Lesson | None = None,
        strict: bool = False,
    ) -> None:
        name = course.name_of(path)
        optional = name.startswith("optional/")
        pages.setdefault(path, Page(path, name, step, lesson, strict, optional))

    for unit in course.units:
        for lesson in unit.lessons:
            add(course.page(lesson), lesson.id, lesson, strict=True)
        if unit.name not in course.labs:
            add(unit.folder / "README.md", unit.last_step, strict=True)
        for path in sorted(unit.folder.glob("*.md")):
            add(path, unit.last_step)
    for pattern in ("README.md", "snapshots/README.md", "docs/**/*.md"):
        for path in sorted(course.root.glob(pattern)):
            add(path)
    return list(pages.values())


def pages_at(course: Course, paths: list[Path]) -> list[Page]:
    """The pages that are one of these paths, or lie under one."""
    pages, chosen = all_pages(course), set()
    for path in paths:
        place = (path if path.exists() else course.root / path).resolve()
        found = {page.name for page in pages if page.path.is_relative_to(place)}
        if not found:
            raise LabsError(
                f"{path} is not a page of the course, or a folder with pages. "
                "A lesson's page must be named in its manifest."
            )
        chosen |= found
    return [page for page in pages if page.name in chosen]
