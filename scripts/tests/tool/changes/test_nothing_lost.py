"""No command loses what the learner wrote."""

import itertools
import os
import shutil
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from repairing import OWN_L1, call, put, state
from tiny_course import SUMS, SUMS_L1

from labs import output
from labs.changes import new
from labs.changes.reset import plan_reset
from labs.commands import solution, start
from labs.errors import LabsError
from labs.project.workspace import find_workspace
from labs.storage.backups import backup_numbers

SHOUT, OWN_SHOUT = "exercises/shout.py", "shout = str.upper\n"
HELPED = (
    OWN_L1.replace("number + number", "twice(number)") + "\n\ntwice = (2).__mul__\n"
)


@pytest.mark.parametrize("existed", [False, True])
@pytest.mark.parametrize("saved", [None, "notes.md", "resolver/old.py", "tests/a/b"])
def test_a_stopped_new_takes_back_only_its_own(
    tiny, tmp_path, monkeypatch, capsys, saved, existed
):
    folder = tmp_path / "project"
    if existed:
        folder.mkdir()

    def stopped(folder):
        put(folder, {".venv/half": ""} | ({saved: "mine"} if saved else {}))
        raise KeyboardInterrupt

    monkeypatch.setattr(new, "prepare_venv", stopped)
    monkeypatch.setattr(new, "typed", lambda _: f"typed in {Path.cwd().name}")
    with pytest.raises(KeyboardInterrupt):
        new.create(tiny, "start", folder)
    if saved:
        assert (folder / saved).read_text() == "mine"
        assert find_workspace(tiny, folder).step == "start"
        assert "typed in project" in capsys.readouterr().err
    else:
        assert (folder.exists(), list(folder.glob("*"))) == (existed, [])


def test_of_several_new_at_once_one_makes_the_project(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("LABS_CACHED_ENVS", "1")
    monkeypatch.setattr(Path, "iterdir", lambda self: iter(()))  # All find it empty.
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(new.create, tiny, "start", tmp_path / "p") for _ in "abc"]
    refusals = [job.exception() for job in jobs if job.exception()]
    assert len(refusals) == 2
    assert all(
        isinstance(e, LabsError) and "another `labs new`" in str(e) for e in refusals
    )
    assert (tmp_path / "p/resolver/old.py").exists()


@pytest.mark.parametrize(
    "mark",
    [
        ".conda/conda-meta/history",
        "env/conda-meta/history",
        "libs/six-1.dist-info/RECORD",
        ".history/notes",
        "clone/.git/HEAD",
    ],
)
def test_a_reset_leaves_what_other_tools_made(labs, project, mark):
    theirs = project / mark.split("/")[0]
    put(project, {mark: "", f"{theirs.name}/lib/six.py": ""})
    before = state(theirs)
    labs("reset start --yes")
    assert state(theirs) == before


@pytest.mark.parametrize(
    "line, path",
    [
        ("reset", SUMS),
        ("reset start", "resolver/old.py"),
        (f"reset --file {SUMS}", SUMS),
        ("reset --data", "work/a"),
        ("undo", SUMS),
        ("update", "resolver/old.py"),
        ("solution m01-l1-build", SUMS),
        ("start m01-l2", SUMS),
    ],
)
def test_a_file_saved_at_the_question_stays(
    labs, project, tiny_root, monkeypatch, line, path
):
    put(project, {SUMS: SUMS_L1.replace("* 2", "* 3"), "work/a": ""})
    if line == "update":
        put(tiny_root, {"snapshots/start/resolver/old.py": "FIXED = 1\n"})
    then = {}

    def save_then_agree(question, yes):
        put(project, {path: "# Saved late"})
        then.update(state(project))
        return True

    for module in (output, solution, start):
        monkeypatch.setattr(module, "confirm", save_then_agree)
    assert f"{path} was saved after this command began" in labs(line, 2)
    assert state(project) == then and backup_numbers(project) == [1]


@pytest.mark.parametrize("harm", ["none", "deleted", "typo", "wrong", "no copy"])
def test_a_plain_reset_keeps_the_builds_that_passed(labs, project, harm):
    put(project, {SUMS: HELPED})
    labs("start m01-l2")  # It is never checked by hand.
    given = (project / SUMS).read_text()
    assert "twice(number)" in given and "NotImplementedError" in given
    harmed = {"typo": "def (", "wrong": given.replace("twice(number)", "0")}
    put(project, {SUMS: harmed.get(harm, given + "print(1)")})
    if harm == "deleted":
        (project / SUMS).unlink()
    if harm == "no copy":  # as in a project of release 1.0
        shutil.rmtree(project / ".labs/answers")
    assert "Your passed Builds stay: m01-l1-build" in labs("reset --yes")
    assert (project / SUMS).read_text() == given


def test_a_build_that_no_longer_passes_is_named_and_replaced(labs, project):
    put(project, {SUMS: OWN_L1})
    labs("check m01-l1-build")
    shutil.rmtree(project / ".labs/answers")
    put(project, {SUMS: OWN_L1.replace("+ number", "+ 1")})
    assert "get the course's answer: m01-l1-build" in labs("reset --yes")
    assert (project / SUMS).read_text() == SUMS_L1


def test_deleted_answers_come_back_as_they_passed(labs, project):
    put(project, {SUMS: OWN_L1, SHOUT: OWN_SHOUT})
    labs("check")
    labs("solution m01-l1-build --yes")
    labs("check m01-l1-build")  # The course's answer does not replace the copy.
    (project / SUMS).unlink()
    shutil.rmtree(project / "exercises")
    assert plan_reset(find_workspace(), trial=False).plan[SUMS] == OWN_L1.encode()
    assert f"reset --file {SUMS} --file {SHOUT}" in labs("doctor", 1)
    labs(f"reset --file {SUMS} --file {SHOUT} --yes")
    assert [(project / p).read_text() for p in (SUMS, SHOUT)] == [OWN_L1, OWN_SHOUT]
    labs("reset m01-l1 --yes")
    assert (project / SUMS).read_text() == SUMS_L1


def test_a_large_file_is_never_held_in_memory(labs, project):
    size = 20_000_000
    put(project, {"work/big.db": bytes(size)})
    tracemalloc.start()
    try:
        for line in ("reset --dry-run", "reset --yes", "undo --dry-run", "undo --yes"):
            labs(line)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size / 2 and (project / "work/big.db").stat().st_size == size


def hide(patch, place, away, looks):
    """Move a file away for these looks at it, as an editor or a sync program may."""
    count, rename = itertools.count(), os.rename

    def watched(real):
        def look(path, *more, **options):
            if path == place and (number := next(count)) in (looks.start, looks.stop):
                with suppress(FileNotFoundError):
                    rename(*((place, away) if number == looks.start else (away, place)))
            return real(path, *more, **options)

        return look

    for name in ("open", "stat", "unlink"):
        patch.setattr(Path, name, watched(getattr(Path, name)))
    return count


@pytest.mark.parametrize(
    ("line", "path", "length"),  # It is away for one look, or for good.
    [
        ("reset m01-l2", SUMS, 1000),
        ("reset --data", "work/a", 1),
        ("reset --data", "work/a", 1000),
        ("undo", SUMS, 1),
        ("start m01-l2", SUMS, 1000),
    ],
)
def test_a_file_that_vanishes_at_any_step(
    labs, project, tmp_path, capfd, line, path, length
):
    put(project, {path: "# Mine"})
    before, away = tmp_path / "before", tmp_path / "away"
    shutil.copytree(project, before)
    for first in itertools.count():
        with pytest.MonkeyPatch.context() as patch:
            looks = hide(patch, project / path, away, range(first, first + length))
            status = call(f"{line} --yes")
        if next(looks) <= first:
            break
        said = " ".join("".join(capfd.readouterr()).split())
        assert status == 0 or f"{path}. If it was" in said or "was saved after" in said
        copies = [away, *project.rglob(Path(path).name)]
        assert any(c.exists() and "# Mine" in c.read_text() for c in copies), first
        away.unlink(missing_ok=True)
        shutil.rmtree(project / ".labs")
        shutil.copytree(before, project, dirs_exist_ok=True)
    assert first > 5
