"""work/ has a version, and opens in every later lesson."""

import pytest
from once_only import APPROVE, RESUME, ROOT, Project

from labs.curriculum.course import load_course
from labs.curriculum.steps import files_at, write_files

COURSE = load_course(ROOT)


def at(step, folder):
    """The work/ in this folder, used by the code as it is at this step."""
    write_files(folder / step, files_at(COURSE, step))
    return Project(folder, folder / step)


@pytest.mark.parametrize("name", ["shop.db", "workflow.db"])
def test_a_newer_work_folder_is_refused_and_left_alone(tmp_path, name):
    project = Project(tmp_path)
    project.run("run", "T-90207")
    version = {"shop.db": 2, "workflow.db": 1}[name]
    assert project.sql(name, "PRAGMA user_version") == [(version,)]
    project.sql(name, f"PRAGMA user_version = {version + 1}")
    before = {file: file.read_bytes() for file in (tmp_path / "work").iterdir()}
    assert "newer course" in project.run(*APPROVE, status=2).stderr
    assert before == {file: file.read_bytes() for file in before}


@pytest.mark.course
def test_one_work_folder_goes_through_every_lesson(tmp_path):
    steps = COURSE.project.steps
    for step in steps:
        project = at(step, tmp_path)
        project.run("run", "T-90207")
    runs = project.json("runs")
    assert [run["proposal"]["amount_cents"] for run in runs] == [1800] * len(steps)
    assert project.json("trace", "R-0001")["case"] is None
    assert "put a proposal up" in project.run(*APPROVE, status=2).stderr
    oldest_case = next(run["run_id"] for run in runs if run["stage"])
    assert project.json("approve", oldest_case, "--by", "lead")["stage"] == "done"


@pytest.mark.course
def test_a_run_killed_before_there_were_checkpoints_resumes_later(tmp_path):
    at("m04-l1", tmp_path).run("run", "T-90207")
    at("m04-l2", tmp_path).run(*APPROVE, "--crash-at", "after_write", status=137)
    project = at("end-of-m05", tmp_path)
    project.run(*RESUME)
    project.assert_paid_once()


@pytest.mark.course
def test_a_case_from_a_later_lesson_is_explained(tmp_path):
    project = Project(tmp_path)
    project.run("run", "T-90207")
    project.run(*APPROVE, "--crash-at", "after_write", status=137)
    assert "Later code" in at("m04-l2", tmp_path).run("runs", status=2).stderr
