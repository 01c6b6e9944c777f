"""Search, with queries that are taken from the course's own Markdown."""

import posixpath
import re
from collections import defaultdict

import pytest
from site_browser import PHONE, lesson_page

from labs.curriculum.course import load_course
from labs.curriculum.shipped import course_files
from labs.site.links import MOVED
from labs.site.render import html_name

pytestmark = pytest.mark.browser
COURSE = load_course()
TROUBLE = "docs/troubleshooting.html"
POWERSHELL = (
    "labs : The term 'labs' is not recognized as the name of a cmdlet, function, "
    "script file, or operable program. Check the spelling of the name, or if a path "
    "was included, verify that the path is correct and try again."
)


def text_of(path):
    return (COURSE.root / path).read_text(encoding="utf-8")


def rows_of(path):
    rows = re.findall(r"(?m)^\| (.+) \|\n(?!\|-)", text_of(path))
    return [row.split(" | ") for row in rows]


def glossary_words():
    for word, _, see in rows_of("docs/glossary.md"):
        taught = posixpath.normpath("docs/" + re.search(r"\]\(([^)#]+)", see)[1])
        yield word.strip("*"), "docs/glossary.html"
        yield word.strip("*"), html_name(taught)


def listed_errors():
    for message, *_ in rows_of("docs/troubleshooting.md"):
        for error in re.findall(r"`(.+?)`", message) or [message]:
            pasted = error.replace("...", "/home/ana/shop").replace("m02-l2", "m04-l1")
            yield error, TROUBLE
            yield f'File "loop.py", line 7, in run: {pasted} (see above)', TROUBLE


def flags():
    for typed, *_ in rows_of("docs/reference.md"):
        for flag in re.findall(r"--[\w-]+", typed):
            yield flag, "docs/reference.html"


def identifiers():
    """Each name, flag and exercise ID that three pages at most have."""
    name = r"(?<![\w-])(?:--[a-z-]+|[a-z]+[A-Z]\w+|(?:[A-Z][a-z]+){2,}|[^\W_]+_\w+)"
    shown, written = defaultdict(set), {}
    for path in (path for path in course_files(COURSE) if path.endswith(".md")):
        page, text = html_name(MOVED.get(path, path)), text_of(path)
        written[page] = text.lower()
        text = re.sub(r"(?s)<!--.*?-->|```mermaid.*?```|\]\(.*?\)", "", text)
        for found in re.findall(name, text):
            shown[found].add(page)
    for found, pages in shown.items():
        if sum(found.lower() in text for text in written.values()) <= 3:
            yield from ((found, page) for page in pages)
    for exercise in COURSE.exercises:
        if re.search(r"-l\d-", exercise.id):
            yield exercise.id, lesson_page(COURSE.lesson_of(exercise).id)


def loose_queries():
    """Typing mistakes, another spelling, the names of pages, and PowerShell's words."""
    yield "idempotant", lesson_page("m04-l2")
    yield "promt injection", lesson_page("m03-l3")
    yield "aproval", lesson_page("m04-l1")
    yield "Downloads", "downloads.html"
    yield "instructors", "docs/instructors.html"
    yield "The term 'labs' is not recognized", TROUBLE
    yield POWERSHELL, TROUBLE
    for unit in COURSE.project.units:
        yield unit.last_step, f"snapshots/{unit.last_step}/index.html"
    for lesson in COURSE.project.lessons:
        yield f"lesson {lesson.id[2]}.{lesson.id[-1]}", lesson_page(lesson.id)
    for lesson in COURSE.lessons:
        yield lesson.title, lesson_page(lesson.id)


def test_each_word_error_flag_and_name_has_its_page_in_the_first_three(visit):
    page = visit("downloads.html")
    page.get_by_role("button", name="Search", exact=True).click()
    page.wait_for_function("window.searchCourse !== undefined")
    missed = []
    for kind in (glossary_words, listed_errors, flags, identifiers, loose_queries):
        cases = sorted(set(kind()))
        assert len(cases) > 40
        missed += page.evaluate(
            """cases => cases
                .map(([query, url]) => [query, url, searchCourse(query).slice(0, 3)])
                .filter(([, url, hits]) => !hits.some(hit => hit.url === url))
                .map(([query, url, hits]) => `${query}: ${hits.map(h => h.url)}`)""",
            cases,
        )
    assert not missed, "\n".join(missed)

    hits = page.evaluate("searchCourse('behavior').slice(0, 3)")
    assert [hit["words"][:9].lower() for hit in hits] == ["behaviour"] * 3
    lessons = {lesson_page(lesson.id) for lesson in COURSE.lessons}
    for word in {word for word, url in glossary_words() if url in lessons}:
        urls = page.evaluate("word => searchCourse(word).map(hit => hit.url)", word)
        first = next(u for u in urls if u in lessons or u == "docs/instructors.html")
        assert first in lessons, word


def landed_on(page):
    page.wait_for_function("""() => {
        const box = document.querySelector("mark.found")?.getBoundingClientRect();
        return box?.width && box.top > 50 && box.bottom < innerHeight;
    }""")
    return "".join(page.locator("mark.found").all_text_contents())


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE}], ids=["desk", "phone"])
def test_a_reader_searches_by_keyboard(visit, options):
    page = visit(lesson_page("m01-l1"), **options)
    assert not [url for url in page.requested if "search-index" in url]
    page.keyboard.press("/")
    box, hits = page.get_by_role("searchbox"), page.locator(".search a")
    box.fill("readOnlyHint")
    assert hits.first.locator("mark").inner_text() == "readOnlyHint"
    box.fill("<img src=x> qqqq zzzz")
    assert page.get_by_text("Nothing was found").is_visible()
    box.fill("zsh: command not found: labs")
    assert "`" not in hits.first.inner_text() and ".venv" in hits.first.inner_text()
    box.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(f"{TROUBLE}.*#from-python"))
    assert landed_on(page) == "labs: command not found"

    page.keyboard.press("/")
    box.fill("Activate.ps1")  # It is in a tab that is not chosen.
    hits.filter(has_text="Set up").first.click()
    page.wait_for_url(re.compile("docs/setup.html"))
    assert landed_on(page) == "Activate.ps1"
