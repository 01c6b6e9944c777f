"""The learner's loop, on the tiny course."""

import json

from tiny_course import SUMS, SUMS_L1, SUMS_L2

from labs.curriculum.steps import files_at, write_files
from labs.project.progress import read_progress

OWN = SUMS_L1.replace("number * 2", "number + number")


def outcomes(project):
    return read_progress(project).exercises


def test_a_solved_function_is_carried_into_the_next_lesson(labs, project):
    labs("start m01-l1")
    assert "to-do in resolver/sums.py, line 7" in labs("check m01-l1-build", 1)
    (project / SUMS).write_text(OWN, newline="\r\n")
    assert "Kept your own" in labs("start m01-l2")
    assert (project / SUMS).read_text().startswith(OWN)
    assert outcomes(project) == {"m01-l1-build": "solved", "shout": "skipped"}


def test_a_carried_function_brings_its_imports_and_helpers(labs, project):
    labs("start m01-l1")
    mine = SUMS_L1.replace("number * 2", "mul(number, TWO)")
    (project / SUMS).write_text(f"{mine}from operator import mul\nTWO = 2\n")
    labs("start m01-l2")
    assert "mul(number, TWO)" in (project / SUMS).read_text()
    labs("check m01-l1-build")


def test_starting_again_keeps_answers_and_brings_back_missing_files(labs, project):
    labs("start m01-l1")
    write_files(project, {SUMS: b"half done", "exercises/shout.py": b"mine"})
    (project / "tests/test_double.py").unlink()
    assert "added    tests/test_double.py" in labs("start M01-L1")
    assert (project / SUMS).read_text() == "half done"
    assert (project / "exercises/shout.py").read_text() == "mine"


def test_a_start_that_was_killed_can_be_run_again(labs, tiny, project):
    arrived = files_at(tiny, "m01-l2")
    arrived[".labs/staging/new/left"] = arrived.pop("README.md")
    write_files(project, arrived)
    assert "none started" in labs("status")
    labs("start m01-l2 --yes")
    assert (project / "README.md").read_text() == "# end-of-m01\n"


def test_skipped_builds_are_filled_in_only_when_asked(labs, project):
    assert "labs start m02-l1 --yes" in labs("start m02-l1", 2)
    assert not (project / SUMS).exists()
    labs("start m02-l1 --yes")
    assert (project / SUMS).read_text() == SUMS_L2
    assert not (project / "resolver/old.py").exists()
    labs("check m01-l1-build")
    assert set(outcomes(project).values()) == {"skipped"}
    assert "stays at m02-l1" in labs("start m01-l1")
    assert (project / "exercises/shout.py").exists()


def test_a_solution_is_shown_before_it_is_taken(labs, project):
    labs("start m01-l1")
    assert "+    return text.upper()" in labs("solution shout")
    assert "upper" not in (project / "exercises/shout.py").read_text()
    labs("solution shout --yes")
    assert "PASS  shout" in labs("check shout")
    assert outcomes(project) == {"shout": "solution taken"}


def test_a_solution_fixes_a_file_that_does_not_parse(labs, project):
    labs("start m01-l1")
    (project / SUMS).write_text("def double(:")
    labs("solution --yes")
    assert (project / SUMS).read_text() == SUMS_L1


def test_hints_come_one_at_a_time(labs):
    labs("start m01-l1")
    assert "The approach" not in labs("hint")
    assert "The approach" in labs("hint")
    labs("hint")
    assert "labs solution m01-l1-build" in labs("hint")


def test_a_lessons_turn_is_checked_in_its_lab(labs, project):
    labs("start m02-l1 --yes")
    (project.parent / "side/exercises/loud.py").write_text('VOICE = "loud"')
    labs("check")
    assert outcomes(project)["loud-server"] == "solved"


def test_a_lab_waits_for_the_project_that_it_needs(labs, project, monkeypatch):
    assert "needs your project at end-of-m01" in labs("start side-l1", 2)
    labs("start m01-l2 --yes")
    assert "cd ../side" in labs("start side-l1")
    monkeypatch.chdir(project.parent / "side")
    current = [row["id"] for row in json.loads(labs("list --json")) if row["current"]]
    assert current == ["m01-l2", "side-l1"]


def test_new_never_writes_into_a_folder_that_has_files(labs, tmp_path):
    write_files(tmp_path / "taken", {"notes.txt": b"mine"})
    assert "not empty" in labs("new ../taken", 2)
    assert [path.name for path in (tmp_path / "taken").iterdir()] == ["notes.txt"]


def test_a_misspelt_lesson_gets_a_suggestion(labs):
    assert "Did you mean m01-l2?" in labs("start m1-l2", 2)
