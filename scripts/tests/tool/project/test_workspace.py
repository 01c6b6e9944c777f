"""Finding the learner's folder, and the step that it is at."""

import shutil

import pytest
from tiny_course import SUMS

from labs.curriculum.steps import files_at, write_files
from labs.project.progress import PROGRESS


def test_a_snapshot_copied_by_hand_is_recognised(labs, tiny, tmp_path, monkeypatch):
    files = files_at(tiny, "end-of-m01") | {SUMS: b"mine"}
    windows = {path: text.replace(b"\n", b"\r\n") for path, text in files.items()}
    write_files(tmp_path / "my copy", windows)
    monkeypatch.chdir(tmp_path / "my copy/tests")
    assert "Lesson:  m01-l2" in labs("status")


def test_a_later_snapshot_copied_over_the_project_is_recognised(labs, tiny, project):
    shutil.copytree(tiny.root / "snapshots/end-of-m01", project, dirs_exist_ok=True)
    assert "Lesson:  m01-l2" in labs("status")


def test_the_checkout_finds_the_project_beside_it(labs, tiny, monkeypatch):
    monkeypatch.chdir(tiny.root)
    assert "Folder:  resolution-workflow" in labs("status")


def test_other_folders_are_refused(labs, tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tiny.root / "snapshots/start/tests")
    assert "course's own snapshots" in labs("start m01-l1", 2)
    names = ["README.md", "pyproject.toml", "requirements.txt", "server.py"]
    write_files(tmp_path / "other", dict.fromkeys(names, b"theirs"))
    monkeypatch.chdir(tmp_path / "other")
    assert "not a course project" in labs("start m01-l1", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"format": 2}', "newer course"), ("{", "damaged"), ("[]", "damaged")],
)
def test_progress_that_cannot_be_read_is_refused(labs, project, content, message):
    (project / PROGRESS).write_text(content)
    assert message in labs("status", 2)
