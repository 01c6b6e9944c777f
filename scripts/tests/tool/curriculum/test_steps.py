"""Manifests, and the files at a step."""

import pytest
from tiny_course import M01, M02, SUMS, SUMS_L1

from labs.curriculum import steps
from labs.curriculum.course import load_course
from labs.curriculum.shipped import course_files
from labs.curriculum.todos import with_todo
from labs.errors import LabsError

MODULE = "modules/m01-sums/module.toml"


def texts(files):
    return {path: content.decode() for path, content in files.items()}


def test_a_snapshots_name_gives_that_snapshot(tiny):
    assert texts(steps.files_at(tiny, "end-of-m01")) == M01
    assert texts(steps.files_at(tiny, "END-OF-M02")) == M02


def test_a_file_that_a_later_lesson_changes_comes_from_interim(tiny):
    files = texts(steps.files_at(tiny, "m01-l1"))
    assert files[SUMS] == SUMS_L1
    assert "tests/test_half.py" not in files


def test_a_todo_replaces_only_its_own_function(tiny):
    source = steps.files_at(tiny, "m01-l2", todos=True)[SUMS].decode()
    assert source.startswith(SUMS_L1)
    assert "rounded down" in source
    assert "// 2" not in source


def build_of(course, *todo):
    changes = {"id": "id", "task": "Do it.", "todo": todo}
    return course.exercise("m01-l1-build").model_copy(update=changes)


def test_a_todo_names_the_other_functions_of_its_build(tiny):
    source = b"def f():\n    return 1\ndef g():\n    return 2\n"
    build = build_of(tiny, "a.py::f", "a.py::g")
    for name, other in ("fg", "gf"):
        said = f"# TODO: This function shares one task with {other}: Do it.\n"
        assert said in with_todo(source, name, build).decode()


def test_a_todo_in_a_method_hides_the_comments_of_the_answer(tiny):
    source = b"class A:\n    def f(\n        self,\n    ):\n        # Secret.\n"
    source += b"        return 1\n\n    x = 2\n"
    assert with_todo(source, "A.f", build_of(tiny, "a.py::A.f")) == (
        b"class A:\n    def f(\n        self,\n    ):\n        # TODO: Do it.\n"
        b'        raise NotImplementedError("id")\n\n    x = 2\n'
    )


def test_a_turn_can_start_from_a_copy_of_a_labs_file(tiny):
    turn, path = tiny.exercise("loud-server"), "exercises/loud.py"
    assert steps.starter(tiny, turn) == {path: b'VOICE = "quiet"\n'}
    assert steps.solution(tiny, turn) == {path: b'VOICE = "loud"\n'}
    assert steps.wrong_answer(tiny, turn, turn.wrong[0]) == {path: b'VOICE = "soft"\n'}


def test_a_wrong_answer_must_match_exactly_once(tiny):
    build = tiny.exercise("m01-l1-build")
    wrong = build.wrong[0].model_copy(update={"old": "number"})
    with pytest.raises(LabsError, match="matches 3 times"):
        steps.wrong_answer(tiny, build, wrong)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "Update the course tool"),
        ("tests = 2", "test = 2", "lessons.m01-l1.tests: Field required"),
        ("tests = 2", "tests = ", r"not TOML.*line 9"),
        ("'README.md'", "'../README.md'", "must be a relative path"),
        ('id = "shout"', 'id = "m01-l2"', "an ID twice: m01-l2"),
        ('kind = "turn"', 'kind = "build"', "needs `todo`"),
    ],
)
def test_a_mistake_in_a_manifest_is_named(tiny_root, old, new, message):
    file = tiny_root / MODULE
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(LabsError, match=message):
        load_course()


def test_a_manifest_saved_on_windows_reads_the_same(tiny):
    file = tiny.root / MODULE
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert load_course() == tiny


def test_a_copy_of_the_course_has_every_file_and_no_stray(tiny):
    every = [path for path in tiny.root.rglob("*") if path.is_file()]
    strays = ["snapshots/start/.env", "optional/side/work/shop.db", "docs/.env"]
    strays += ["modules/m01-sums/notes.md", "snapshots/end-of-m01/resolver/try.py"]
    steps.write_files(tiny.root, dict.fromkeys(strays, b"stray"))
    assert {tiny.root / path for path in course_files(tiny)} == set(every)
