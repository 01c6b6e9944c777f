"""The run viewer shows a lesson's real runs, before its code and after it."""

import re

import pytest

from labs.curriculum.course import load_course
from labs.errors import LabsError
from labs.pages.directives import viewer
from labs.site.viewer import sides_of

COURSE = load_course()


def sides(lesson_id, directive=None):
    lesson = COURSE.lesson(lesson_id)
    text = COURSE.page(lesson).read_text(encoding="utf-8")
    directive = directive or re.findall(r"<!-- viewer: (.*) -->", text)[-1]
    return sides_of(COURSE, lesson, directive)


def test_each_lesson_has_a_viewer_a_demo_or_a_chart():
    """test_site.py checks that each directive becomes a figure of the built page."""
    for lesson in COURSE.project.lessons:
        text = COURSE.page(lesson).read_text(encoding="utf-8")
        assert re.search(r"(?m)^<!-- (viewer|play|chart): ", text), lesson.id


def test_a_semicolon_in_a_ticket_does_not_end_its_command():
    read = viewer('run --text "a; b"; runs before="changes" mark="a b"')
    assert read.after == ['run --text "a; b"', "runs"]
    assert (read.before, read.mark) == (["changes"], "a b")


def test_the_steps_are_the_trace_that_the_lesson_prints():
    text = COURSE.page(COURSE.lesson("m01-l2")).read_text(encoding="utf-8")
    blocks = re.findall(r"(?s)\$ python -m resolver run T-90301\n(.*?)```", text)
    for side, block in zip(sides("m01-l2"), blocks, strict=True):
        printed = re.findall(r"(?m)^ ?\d+ (\w+) +(?:reads (\d+))?", block)
        shown = [(step.who, str(step.tokens or "")) for step in side.steps[1:-1]]
        assert shown == printed


def test_it_opens_where_the_runs_part_and_shows_what_the_model_saw():
    before, after = sides("m02-l2")
    assert before.opens == after.opens == 1
    assert ["customer_id" in "".join(s.marked) for s in (before, after)] == [
        True,
        False,
    ]
    assert [side.steps[2].ok for side in (before, after)] == [True, False]
    for side in (before, after):
        result, model = side.steps[2:4]
        assert ("It saw: tool message", result.boxes[0].text, False) in model.boxes


def test_a_private_field_that_the_lesson_removes_is_marked():
    before, after = sides("m02-l3")
    assert "staff_note" in "".join(before.marked)
    assert "staff_note" not in after.steps[after.opens].boxes[0].text


def test_the_commands_go_on_after_a_crash():
    before, after = sides("m04-l3")
    for side, is_told in ((before, False), (after, True)):
        assert [step.who for step in side.steps].count("crash") == 1
        assert ("refunded" in side.steps[-1].boxes[0].text) == is_told


@pytest.mark.parametrize(
    ("directive", "said"),
    [
        ("tickets", "same run before and after"),
        ('run T-90301 mark="no such words"', "has the mark"),
        ("run T-1", "(?s)ended with status.*T-1"),
    ],
)
def test_a_viewer_that_would_show_nothing_stops_the_build(directive, said):
    with pytest.raises(LabsError, match=said):
        sides("m01-l2", directive)
