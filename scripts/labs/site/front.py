"""The front page: a real model's run, the ways in, and a map of the course."""

import re

from labs.curriculum.course import Course
from labs.site.demos import demo_html
from labs.site.outline import outline
from labs.site.render import render
from labs.site.runs import json_of
from labs.site.teaching.pieces import inline

STEP = "start"  # A newcomer who types the command must get the run that is shown.
COMMAND = "run T-90103 --design fixed --model replay:smollm3"
HEADLINE = re.compile(r"(?m)^\*\*With a real model(?:.+\n)+")  # in the README
FIGURE = re.compile(r"!\[(?P<words>[^\]]+)\]\(\.\./\.\./(?P<path>[^)]+\.svg)\)")


def front_page(course: Course, full: bool) -> str:
    """The page's text. The run is replayed for it, on the project's own code."""
    parts = outline(course)
    report = json_of(course, STEP, COMMAND)
    headline = HEADLINE.search((course.root / "README.md").read_text("utf-8-sig"))
    return render(
        "front.md",
        "index.md",
        modules=[
            (part, FIGURE.search((course.root / part.page).read_text("utf-8-sig")))
            for part in parts
            if part.number
        ],
        labs=[part for part in parts if not part.number],
        pages={stop.lesson.id: stop.page for part in parts for stop in part.stops},
        lessons=len(course.project.lessons),
        exercises=len(course.exercises),
        command=COMMAND,
        report=report,
        headline=headline and inline(headline[0]),
        demo=demo_html(course, "note", "index.md", full),
        full=full,
    )
