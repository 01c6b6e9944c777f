"""A learner's passing Build stays when a later lesson changes its file."""

from pathlib import Path

import pytest
from repairing import OWN_L1, make_project, put, runner
from tiny_course import SUMS, SUMS_L1, SUMS_L2

from labs.changes import carrying
from labs.checks.answers import Answer
from labs.checks.results import CheckResult
from labs.curriculum.course import load_course
from labs.curriculum.steps import files_at
from labs.curriculum.todos import find_function, function_text, with_function

REAL = load_course(Path(__file__).resolve().parents[4])
GUARD = "    assert number is not None\n"
DOCSTRING = '    """Twice the number."""\n'


def change_double(tiny_root, old, new):
    put(tiny_root, {f"snapshots/end-of-m01/{SUMS}": SUMS_L2.replace(old, new)})


def test_a_lessons_change_to_other_lines_is_merged_in(labs, project, tiny_root):
    change_double(tiny_root, DOCSTRING, GUARD + DOCSTRING)
    put(project, {SUMS: OWN_L1})
    assert "change was added to your answer to m01-l1-build" in labs("start m01-l2")
    merged = (project / SUMS).read_text()
    assert GUARD in merged and "number + number" in merged
    (project / SUMS).unlink()
    labs("reset --yes")
    assert (project / SUMS).read_text() == merged


def test_a_change_to_the_same_lines_shows_both(labs, project, tiny_root):
    change_double(tiny_root, "number * 2", "2 * number")
    put(project, {SUMS: OWN_L1})
    text = labs("start m01-l2")
    said = ["double cannot stay", "Yours:", "number + number", "now:", "2 * number"]
    assert sorted(said, key=text.index) == said
    assert (project / f".labs/backups/2/files/{SUMS}").read_text() == OWN_L1
    assert "2 * number" in (project / SUMS).read_text()


def test_a_build_that_fails_the_new_tests_is_told_why(labs, project):
    put(project, {SUMS: SUMS_L1.replace("* 2", "/ half") + "half = 0.5\n"})
    text = labs("start m01-l2")
    assert "this lesson's tests fail" in text and "TypeError" in text
    assert "number / half" in text and "number * 2" in text


def with_own(source, name):
    """The function needs an import, a helper and, in a class, a method of its own."""
    function, lines = find_function(source, name), source.splitlines(keepends=True)
    pad, tag = " " * function.col_offset, name.replace(".", "_")
    calls = f"{pad}    own_{tag}()\n"
    if pad:
        calls += f"{pad}    assert {name.partition('.')[0]}.mine_{tag}\n"
        lines.insert(
            function.end_lineno, f"\n{pad}def mine_{tag}(self): ...\n".encode()
        )
    # Above the docstring, no lesson's change is beside it.
    lines.insert(function.body[0].lineno - 1, calls.encode())
    helper = f"\n\nimport math as m_{tag}\ndef own_{tag}(): return m_{tag}.pi\n"
    return b"".join(lines) + helper.encode()


@pytest.mark.course
@pytest.mark.parametrize(
    "track", [t for t in REAL.tracks if t.lessons[1:]], ids=lambda track: track.name
)
def test_every_build_of_the_course_stays(track, tmp_path, monkeypatch, capfd):
    """No tests run on the way. In the project, the doctor runs them at the end."""
    monkeypatch.setenv("LABS_COURSE", str(REAL.root))
    monkeypatch.setattr(carrying, "trial", lambda *_: CheckResult(passed=1))
    monkeypatch.setattr(Answer, "check", lambda *_: CheckResult(passed=1))
    folder = make_project(REAL, tmp_path, monkeypatch, track.first_step)
    labs, own = runner(capfd), []
    for lesson in track.lessons:
        text, solved = labs(f"start {lesson.id}"), files_at(REAL, lesson.id)
        for path, name in list(own):
            if f"{path}::{name} cannot stay" in text:
                # Only the lesson's own change to that function may be the cause.
                before = files_at(REAL, REAL.step_before(lesson))[path]
                now = function_text(solved.get(path, b""), name)
                assert (
                    function_text(before, name) != now or f"Edit {path}::{name}" in text
                )
                own.remove((path, name))
            else:
                source, tag = (folder / path).read_bytes(), name.replace(".", "_")
                assert f"own_{tag}()".encode() in function_text(source, name)
                assert f"def own_{tag}".encode() in source
                assert f"import math as m_{tag}".encode() in source
                assert "." not in name or f"def mine_{tag}".encode() in source
        for path, name in (f for each in lesson.exercises for f in each.functions):
            source = with_function((folder / path).read_bytes(), name, solved[path])
            put(folder, {path: with_own(source, name)})
            own.append((path, name))
    if not track.is_lab:
        assert ("resolver/agentic/loop.py", "Agent.loop") in own
        text = labs("doctor")
        assert "No fault found" in text and "Yours: m01-l1-build" in text
        assert "solved in your own way: m01-l1-build" in labs("diff")
