"""Gathers everything that the generator is given, as a mapping from path to bytes."""

import re

from labs.contents import course_files
from labs.course import Course
from labs.site.dialect import adapt
from labs.site.links import IMAGES, MOVED, Links
from labs.site.outline import outline
from labs.site.reference import REFERENCE, reference_page
from labs.site.render import render
from labs.site.runs import output_of
from labs.steps import Files, plain

MINUTES_A_LESSON = 40
FRONT_RUN = ("m03-l3", "run T-90501 --model gullible")


def gather(course: Course, full: bool) -> Files:
    """Every page and every file that a page links to."""
    sources = {path: (course.root / path).read_bytes() for path in course_files(course)}
    sources[REFERENCE] = reference_page(course).encode()
    links = Links(sources)
    files = {path: data for path, data in sources.items() if path.endswith(IMAGES)}
    for path, data in sources.items():
        if path.endswith(".md"):
            text = links.rewrite(plain(data).decode(), path)
            files[MOVED.get(path, path)] = adapt(text, lambda *_: "").encode()
    files["index.md"] = _front_page(course, files, full).encode()
    return files | links.made


def _front_page(course: Course, files: Files, full: bool) -> str:
    step, command = FRONT_RUN
    return render(
        "front.md",
        "index.md",
        parts=outline(course),
        files=files,
        lessons=len(course.project.lessons),
        minutes=MINUTES_A_LESSON,
        command=command,
        output=re.sub(
            r"\n+Stop:.*?(?=\nProposal:)",
            "\n...",
            output_of(course, step, command),
            flags=re.S,
        ),
    )
