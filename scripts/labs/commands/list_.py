"""`labs list`: every lesson and exercise, with the learner's progress."""

import json
from typing import Annotated, Any

import typer

from labs.checks.answers import next_lesson
from labs.curriculum.course import Course, Track, load_course
from labs.output import WIDTH, say, say_next
from labs.project.workspace import NoProjectError, Workspace, find_workspace, tool_name


def command(
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a list with one object a lesson.")
    ] = False,
) -> None:
    """List the lessons and their exercises, with your progress."""
    course = load_course()
    try:
        here = find_workspace(course)
    except NoProjectError:
        here = None
    lessons = [
        row
        for track in course.tracks
        for row in _lessons(course, track, here.beside(track) if here else None)
    ]
    if as_json:
        print(json.dumps(lessons, indent=2))
        return
    for unit in course.units:
        say(f"{unit.name}: {unit.title}")
        for lesson in (row for row in lessons if row["unit"] == unit.name):
            mark = "you are here" if lesson["current"] else ""
            _row(f"  {lesson['id']}  {lesson['title']}", mark)
            for exercise in lesson["exercises"]:
                _row(f"      {exercise['id']}", exercise["outcome"] or "")
    say_next(
        "run `labs status` to see what is left in your lesson."
        if here and here.exercises
        else next_lesson(here)
        if here
        else f"make your project with `{tool_name(course)} new`."
    )


def _lessons(
    course: Course, track: Track, workspace: Workspace | None
) -> list[dict[str, Any]]:
    outcomes = workspace.progress.exercises if workspace else {}
    return [
        {
            "id": lesson.id,
            "title": lesson.title,
            "unit": unit.name,
            "page": course.name_of(course.page(lesson)),
            "tests": lesson.tests,
            "current": workspace is not None and workspace.step == lesson.id,
            "exercises": [
                exercise.model_dump(include={"id", "kind", "title"})
                | {"outcome": outcomes.get(exercise.id)}
                for exercise in lesson.exercises
            ],
        }
        for unit in track.units
        for lesson in unit.lessons
    ]


def _row(text: str, mark: str) -> None:
    say(f"{text:{WIDTH - 16}} {mark}".rstrip())
