"""Applying a plan never loses a byte."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from labs.curriculum.course import PACKAGE
from labs.curriculum.steps import write_files
from labs.errors import LabsError
from labs.storage.backups import backup_numbers, read_backup
from labs.storage.plan import apply_plan, folder_lock

BEFORE = {"a.py": b"mine\r\n", "empty.py": b"", "notes.txt": b"\xff\x00", "z.py": b"z"}
PLAN = {"a.py": b"new", "deep/er/b.py": b"b", "empty.py": None, "z.py": b"last"}
AFTER = {
    "a.py": b"new",
    "deep/er/b.py": b"b",
    "notes.txt": b"\xff\x00",
    "z.py": b"last",
}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".labs" not in path.parts
    }


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "project", BEFORE)
    return tmp_path / "project"


def test_a_backup_is_enough_to_go_back(folder):
    apply_plan(folder, PLAN, "why")
    assert contents(folder) == AFTER
    backup = read_backup(folder, 1)
    assert backup.new_folders == ["deep", "deep/er"]
    apply_plan(folder, old_files(folder, backup), "back")
    assert contents(folder) == BEFORE
    assert backup_numbers(folder) == [1, 2]


def test_a_plan_that_changes_nothing_makes_no_backup(folder):
    assert apply_plan(folder, BEFORE | {"absent": None}, "why") is None
    assert backup_numbers(folder) == []


def test_a_replaced_file_keeps_its_permissions(folder):
    (folder / "a.py").chmod(0o750)
    mode = (folder / "a.py").stat().st_mode
    apply_plan(folder, PLAN, "why")
    assert (folder / "a.py").stat().st_mode == mode


def test_a_file_held_open_is_named_and_the_project_stays_whole(folder, monkeypatch):
    replace = Path.replace

    def held_open(self, target):
        if target.name == "z.py":
            raise PermissionError(errno.EACCES, "In use")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", held_open)
    with pytest.raises(LabsError, match=r"Cannot replace z\.py: In use"):
        apply_plan(folder, PLAN, "why")
    assert contents(folder) == BEFORE
    assert not (folder / "deep").exists()
    assert backup_numbers(folder) == []


def test_a_full_disk_changes_nothing(folder, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LabsError, match="No space left"):
        apply_plan(folder, PLAN, "why")
    assert contents(folder) == BEFORE


@pytest.mark.parametrize("link", ["deep", ".labs"])
def test_a_link_out_of_the_project_is_not_followed(folder, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    if sys.platform == "win32":  # A symlink needs special rights there.
        subprocess.run(
            ["cmd", "/c", "mklink", "/J", folder / link, outside], check=True
        )
    else:
        (folder / link).symlink_to(outside)
    with pytest.raises(LabsError, match=f"{link} is a link"):
        apply_plan(folder, PLAN, "why")
    assert list(outside.iterdir()) == []
    assert contents(folder) == BEFORE


def test_a_second_change_at_the_same_time_is_refused(folder):
    with folder_lock(folder), pytest.raises(LabsError, match="Another labs command"):
        apply_plan(folder, PLAN, "why")


def test_a_process_that_dies_part_way_leaves_a_backup_and_no_lock(folder):
    script = (
        "import os, pathlib, sys; from labs.storage.plan import apply_plan\n"
        "pathlib.Path.unlink = lambda *_, **__: os._exit(9)\n"
        f"apply_plan(pathlib.Path(sys.argv[1]), {PLAN!r}, 'why')"
    )
    assert (
        subprocess.call([sys.executable, "-c", script, folder], cwd=PACKAGE.parent) == 9
    )
    assert contents(folder) not in (BEFORE, AFTER)
    apply_plan(folder, PLAN, "again")
    assert contents(folder) == AFTER
    apply_plan(folder, old_files(folder, read_backup(folder, 1)), "back")
    assert contents(folder) == BEFORE


def test_a_newer_backup_is_refused(folder):
    write_files(folder, {".labs/backups/1/record.json": b'{"format": 2}'})
    with pytest.raises(LabsError, match="a newer course wrote it"):
        read_backup(folder, 1)


def old_files(folder, backup):
    """The plan that brings back every file as it was before this backup."""
    saved = folder / backup.files
    return {
        change.path: (saved / change.path).read_bytes() if change.before else None
        for change in backup.changes
    }
