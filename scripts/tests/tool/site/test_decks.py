"""A lesson's page becomes slides, whatever its headings are."""

import re
from html import unescape

from labs.curriculum.course import load_course
from labs.site.teaching.deck import slides_of
from labs.site.teaching.files import deck_files
from labs.site.teaching.pieces import ROOM, cut

COURSE = load_course()
PAGE = """\
# A title

The hook.

## Any heading

Try it:

```console
$ python it.py
<script>alert(1)</script>
```

That was [wrong](other.md), <b>badly</b>.

<details markdown="1">
<summary>By hand, without the tool</summary>

- Copy a file.

</details>

<!-- code: long.py at=before -->
```python
LINES
```

## If your lab is broken

Run `labs doctor`.
"""


def text_of(slides):
    html = "\n".join(piece.html for slide in slides for piece in slide.pieces)
    return unescape(re.sub(r"<[^>]*>", "", html))


def test_each_lesson_has_its_runs_its_diagrams_its_code_a_prediction_and_notes():
    for lesson in COURSE.lessons:
        page = COURSE.page(lesson).read_text(encoding="utf-8-sig")
        slides = slides_of(page, exercises=lesson.exercises)
        kinds = [slide.kind for slide in slides]
        tasks = text_of(slide for slide in slides if slide.kind == "task").split("\n")
        assert all(f"$ labs check {e.id}" in tasks for e in lesson.exercises), lesson.id
        assert {"run", "listing", "predict"} <= set(kinds), lesson.id
        assert kinds.count("picture") == page.count("```mermaid"), lesson.id
        assert sum(bool(slide.notes) for slide in slides) > len(slides) / 2, lesson.id
        shown = text_of(slides).split("\n")
        assert f"$ labs start {lesson.id}" in shown, lesson.id
        for listing in re.findall(r"(?s)\n<!-- code: [^\n]*\n```\w+\n(.*?)\n```", page):
            lines = filter(str.strip, listing.split("\n"))
            assert [line for line in lines if line not in shown] == [], lesson.id


def test_a_page_with_no_prediction_asks_one_before_its_first_run():
    title, ask, run, listing = slides_of(PAGE.replace("LINES", "x = 1"))
    assert (title.heading, text_of([title])) == ("A title", "The hook.")
    assert ask.kind == "predict" and "$ python it.py" in text_of([ask])
    assert "alert" not in text_of([ask]) and "alert" in text_of([run])
    assert text_of([listing]).startswith("long.py, before this lesson\nx = 1")


def test_an_exercise_is_set_before_its_solution_is_shown():
    lesson = COURSE.lesson("m02-l2")
    page = COURSE.page(lesson).read_text(encoding="utf-8-sig")
    shown = text_of(slides_of(page, exercises=lesson.exercises))
    in_order = ["$ labs check m02-l2-build", "def own_order(", "$ labs check narrow"]
    assert sorted(in_order, key=shown.index) == in_order


def test_a_deck_shows_the_code_that_it_asks_about_and_heads_what_follows_a_task():
    deck = deck_files(COURSE, with_player=False)["slides/m01-l2.html"].decode()
    shown = unescape(re.sub(r"(?s)<aside.*?</aside>|<[^>]*>", "", deck))
    in_order = ["$ labs start m01-l2", "Test it with a script", "check m01-l2-build"]
    in_order += ["One solution: The agent loop", "Solved: The agent loop"]
    in_order += ["class StatusModel", "read StatusModel"]
    assert sorted(in_order, key=shown.index) == in_order
    assert shown.rindex("Test it with a script") < shown.index("check m01-l2-build")


def test_markup_stays_text_and_prose_becomes_notes():
    run = slides_of(PAGE)[2]
    assert "&lt;script&gt;" in run.pieces[-1].html
    assert run.notes == ["That was wrong, &lt;b&gt;badly&lt;/b&gt;."]


def test_a_long_listing_is_cut_and_loses_no_line():
    lines = [f"line_{number} = '{'x' * number * 2}'" for number in range(70)]
    slides = slides_of(PAGE.replace("LINES", "\n".join(lines)))[3:]
    assert re.findall(r"line_.*", text_of(slides)) == lines
    assert all(sum(piece.height for piece in each.pieces) <= ROOM for each in slides)
    assert slides[0].heading.striptags() == f"Any heading 1 of {len(slides)}"


def test_a_cut_is_even_or_at_a_pause_and_takes_a_thing_that_is_too_large():
    assert cut([1] * 12, 10) == [slice(0, 6), slice(6, 12)]
    assert cut([1] * 12, 10, pauses=[1, 8]) == [slice(0, 8), slice(8, 12)]
    assert cut([1, 50, 1], 10) == [slice(0, 1), slice(1, 2), slice(2, 3)]
    assert cut([], 10) == []
