"""Gathers everything that the generator is given, as a mapping from path to bytes."""

from labs.curriculum.course import Course
from labs.curriculum.shipped import course_files
from labs.curriculum.steps import Files, plain
from labs.site.changes import changes_files
from labs.site.charts import chart_html
from labs.site.demos import demo_html
from labs.site.dialect import adapt
from labs.site.downloads import downloads, with_downloads
from labs.site.exercises import exercise_files, exercise_html
from labs.site.exercises_page import exercises_page
from labs.site.front import front_page
from labs.site.links import IMAGES, MOVED, Links, removed_pages
from labs.site.outline import outline
from labs.site.reference import REFERENCE, reference_page
from labs.site.render import render
from labs.site.teaching.files import teaching_files, with_questions
from labs.site.vendor import vendor_files
from labs.site.viewer import viewer_html


def gather(course: Course, full: bool) -> Files:
    """Every page, and every file that a page uses."""
    files = vendor_files() | exercise_files(course) if full else {}
    sources = {path: (course.root / path).read_bytes() for path in course_files(course)}
    files |= teaching_files(course, full)
    sources[REFERENCE] = reference_page(course).encode()
    files |= {path: data for path, data in sources.items() if path.endswith(IMAGES)}
    links = Links(sources)
    pages = {
        MOVED.get(path, path): _page(
            course, path, links.rewrite(plain(data).decode(), path), full
        )
        for path, data in sources.items()
        if path.endswith(".md")
    }
    for part in outline(course):
        for stop in part.stops:
            title, _, body = pages[stop.page].partition("\n")
            body = with_questions(course, stop, body)
            facts = render("facts.html", stop.page, part=part, stop=stop)
            for exercise in stop.lesson.exercises:
                if f'id="exercise-{exercise.id}"' not in body:  # It has no marker.
                    body += "\n\n" + exercise_html(course, exercise, stop.page, full)
            body = with_downloads(body, stop.page, stop.lesson)
            pages[stop.page] = f"{title}\n\n{facts}\n{body}"
            files |= changes_files(course, stop, full)
    pages["index.md"] = front_page(course, full)
    pages["exercises.md"] = exercises_page(course, full)
    pages |= removed_pages()
    files |= downloads(course) | links.made
    return files | {path: text.encode() for path, text in pages.items()}


def _page(course: Course, path: str, text: str, full: bool) -> str:
    def fill(marker: str, value: str) -> str:
        match marker:
            case "viewer":
                return viewer_html(course, value, path)
            case "play":
                return demo_html(course, value, path, full)
            case "chart":
                return chart_html(course, value, path)
            case "mermaid":
                return render("diagram.html", path, source=value, words="", full=full)
            case "solve":
                exercise = course.exercise(value)
                if course.page(course.lesson_of(exercise)) == course.root / path:
                    return exercise_html(course, exercise, path, full)
        return ""

    return with_downloads(adapt(text, fill), path)
