"""The run viewer: a lesson's commands, before its code and after it."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from labs.curriculum.course import Course
from labs.curriculum.manifest import Lesson
from labs.errors import LabsError
from labs.pages import directives
from labs.pages.blocks import Edit, Save
from labs.pages.edits import apply_diff
from labs.pages.parse import parse
from labs.runtime.parallel import in_parallel
from labs.site.render import render
from labs.site.runs import record
from labs.site.story import Step, story


@dataclass
class Side:
    """One of the two runs."""

    label: str
    steps: list[Step]
    summary: str
    opens: int | None = None  # the step that it is shown for
    marked: frozenset[str] = frozenset()  # lines of that step


def viewer_html(course: Course, directive: str, page: str) -> str:
    """A viewer for the lesson's page at this path. Without scripts it is a list."""
    lessons = {course.name_of(course.page(one)): one for one in course.project.lessons}
    if page not in lessons:
        raise LabsError(f"{page} has a viewer, but is not a lesson of a module.")
    sides = sides_of(course, lessons[page], directive)
    return render("viewer.html", page, sides=sides, directive=directive)


def sides_of(course: Course, lesson: Lesson, directive: str) -> list[Side]:
    """The run before the lesson, unless the directive wants none, and the one after."""
    viewer = directives.viewer(directive)
    saved, edited = _saved_files(course, lesson)

    def side(is_after: bool) -> Side:
        step = lesson.id if is_after else course.step_before(lesson)
        commands = viewer.after if is_after else viewer.before
        texts = edited if is_after else saved
        files = {p: text.encode() for p, text in texts.items() if p in directive}
        events = record(course, step, commands, files)
        printed = "" if events[1:] else events[0]["output"] or ""
        summary = " · ".join(
            re.findall(r"(?m)^(?:Cost|Proposal): +(.*)", printed)[::-1]
        )
        return Side("After" if is_after else "Before", story(events), summary)

    sides = list(in_parallel(side, [False, True] if viewer.before else [True]))
    if viewer.before:
        _open_where_they_part(sides[0], sides[1], lesson)
    if viewer.mark:
        _open_at(viewer.mark, sides, lesson)
    return sides


def _saved_files(course: Course, lesson: Lesson) -> tuple[dict[str, str], ...]:
    """The files that the page has its reader save: as saved, and after its edits."""
    blocks = parse(course.page(lesson).read_text("utf-8-sig"), lesson=True).blocks
    saved = {block.path: block.text for block in blocks if isinstance(block, Save)}
    edited = dict(saved)
    for block in blocks:
        if isinstance(block, Edit) and block.path in saved:
            edited[block.path] = apply_diff(edited[block.path], block.diff, block.path)
    return saved, edited


def _open_where_they_part(before: Side, after: Side, lesson: Lesson) -> None:
    gists = ([step.gist for step in side.steps] for side in (before, after))
    for number, (old, new) in enumerate(zip_longest(*gists)):
        if old != new:
            before.opens = after.opens = number
            if old and new and old[0] == new[0]:
                before.marked = _only_in(old[1], new[1])
                after.marked = _only_in(new[1], old[1])
            return
    raise LabsError(f"The viewer of {lesson.id} shows the same run before and after.")


def _only_in(text: str, other: str) -> frozenset[str]:
    theirs = {line.rstrip(",") for line in other.splitlines()}
    return frozenset(x for x in text.splitlines() if x.rstrip(",") not in theirs)


def _open_at(mark: str, sides: list[Side], lesson: Lesson) -> None:
    """A run that lacks the mark opens at the same place as the one that has it."""
    found: dict[str, int] = {}
    for side in sides:
        side.marked = frozenset()
        for number, step in enumerate(side.steps):
            shown = [step.title, *(box.text for box in step.boxes if not box.folded)]
            if lines := [x for x in "\n".join(shown).splitlines() if mark in x]:
                found[side.label], side.marked = number, frozenset(lines)
                break
    if not found:
        raise LabsError(f"No step in the viewer of {lesson.id} has the mark {mark!r}.")
    for side in sides:
        side.opens = min(
            found.get(side.label, max(found.values())), len(side.steps) - 1
        )
