"""Each fault is seeded, found, and fixed by the command that the doctor gives."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from repairing import make_project, put, runner, state
from tiny_course import START, SUMS, SUMS_L1, SUMS_L2

from labs.changes.new import write_project
from labs.curriculum.course import PACKAGE, load_course
from labs.curriculum.steps import files_at
from labs.doctor import bisection
from labs.doctor.bisection import to_take_back
from labs.doctor.diagnosis import diagnose
from labs.project.progress import PROGRESS
from labs.runtime.envs import install, venv_python

INIT, OLD = "resolver/__init__.py", "resolver/old.py"
SEEDS = [
    ("syntax-error", {SUMS: "x = 1\ndef f(:\n"}, "Line 2"),
    ("syntax-error", {"pyproject.toml": "\n[tool\n"}, "Line 2"),
    ("syntax-error", {"exercises/shout.py": "return 1"}, "Line 1"),
    ("merge-markers", {SUMS: "\r\n<<<<<<< HEAD\r\n=======\r\n>>>>>>> x\r\n"}, "Line 2"),
    ("utf-16", {SUMS: SUMS_L2.encode("utf-16")}, "UTF-16"),
    ("utf-16", {"requirements.txt": "pytest".encode("utf-16-le")}, "UTF-16"),
    ("not-utf-8", {SUMS: "# caf\u00e9".encode("cp1252")}, "Line 1"),
    ("not-utf-8", {"pyproject.toml": "\ufeff" + START["pyproject.toml"]}, "mark"),
    ("shadowed-package", {"pytest.py": ""}, "pytest.py"),
    ("shadowed-package", {"json/__init__.py": ""}, "json"),
    ("mixed-snapshots", {SUMS: SUMS_L1}, "from m01-l1"),
    ("database-damaged", {"work/shop.db": "not a database"}, "work/shop.db"),
    ("progress-damaged", {PROGRESS: "{"}, PROGRESS),
]


@pytest.fixture
def project(tiny, tmp_path, monkeypatch):
    return make_project(tiny, tmp_path, monkeypatch)


@pytest.fixture
def labs(project, capfd):
    return runner(capfd)


def examine(folder, tests=False, **options):
    """Diagnose, and see that this changes nothing."""
    before = state(folder, backups=True)
    diagnosis = diagnose(load_course(), folder, tests=tests, **options)
    assert state(folder, backups=True) == before
    return diagnosis


def find_and_fix(labs, folder, code, tests=False):
    (fault,) = examine(folder, tests).faults
    assert fault.code == code
    labs(fault.commands[-1].removeprefix("labs ") + " --yes")
    assert examine(folder, tests).faults == []
    return fault


@pytest.mark.parametrize("code, files, said", SEEDS)
def test_a_seeded_fault(labs, project, code, files, said):
    put(project, files)
    assert said in find_and_fix(labs, project, code).cause


def test_harmless_differences_are_no_fault(project):
    put(project, {SUMS: "\ufeff" + SUMS_L2.replace("\n", "\r\n"), "try.py": "oops("})
    put(project, {"README.md": "<<<<<<< mine", "work/empty.db": ""})
    assert examine(project).findings == []


def test_a_missing_file(labs, project):
    (project / SUMS).unlink()
    assert find_and_fix(labs, project, "missing-files").paths == [SUMS]


@pytest.mark.parametrize("was_empty", [False, True])
def test_a_nested_snapshot(labs, project, tiny, was_empty):
    for child in list(project.iterdir()) if was_empty else []:
        shutil.rmtree(child) if child.is_dir() else child.unlink()
    inner = shutil.copytree(tiny.root / "snapshots/end-of-m02", project / "end-of-m02")
    assert "You are in end-of-m02/" in examine(inner).faults[0].cause
    find_and_fix(labs, project, "nested-snapshot")
    assert not inner.exists()


def test_a_lab_in_the_wrong_place(labs, project, tiny):
    put(tiny.root, {"optional/side/server.py": "# Reads RESOLUTION_WORKFLOW\n"})
    put(project / "side", files_at(tiny, "side-start"))
    labs("reset --yes")  # It is not stray code.
    (fault,) = examine(project).faults
    assert (fault.code, fault.commands) == ("lab-misplaced", ["mv side ../side"])
    assert "inside your project" in examine(project / "side").faults[0].cause
    lab = (project / "side").rename(project.parent / "side")
    assert examine(project).faults == examine(lab).faults == []
    far = shutil.copytree(lab, project.parent / "Downloads/side")
    assert "not beside this folder" in examine(far).faults[0].cause


def test_a_database_that_is_locked_or_cut_short(project):
    (project / "work").mkdir()
    place = project / "work/shop.db"
    with closing(sqlite3.connect(place)) as db:
        db.execute("CREATE TABLE t AS SELECT zeroblob(50000)")
    assert examine(project).faults == []
    script = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]);"
    script += "db.execute('BEGIN IMMEDIATE'); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, place], **pipes) as viewer:
        viewer.stdout.readline()
        assert [fault.code for fault in examine(project).faults] == ["database-locked"]
    place.write_bytes(place.read_bytes()[:9000])
    assert [fault.code for fault in examine(project).faults] == ["database-damaged"]


@pytest.mark.parametrize("guilty", ["a", "h", "cf", "abcdefgh"])
def test_the_search_finds_each_guilty_change(guilty):
    found = to_take_back(list("abcdefgh"), lambda names: not set(names) & set(guilty))
    assert found == list(guilty)


def test_changes_that_need_each_other_are_not_blamed():
    def passes(names):
        return ("a" in names) == ("d" in names) and "c" not in names

    assert to_take_back(list("abcd"), passes) == ["c"]


@pytest.mark.course
@pytest.mark.parametrize(
    "path, text",
    [
        (INIT, 'SHOP = ""'),
        (INIT, "import os; os._exit(0)"),
        ("tests/test_shop.py", "def test_it(): assert False"),
        ("conftest.py", "import nothing"),
    ],
)
def test_the_change_that_breaks_the_tests_is_named(labs, project, path, text):
    put(project, {OLD: "A = 1", SUMS: f"{SUMS_L2}# Mine\n", "a.py": "", path: text})
    assert find_and_fix(labs, project, "breaking-change", True).paths == [path]
    assert (project / OLD).read_text() == "A = 1"


@pytest.mark.course
def test_a_failure_that_hides_another(project):
    wrong = SUMS_L2.replace("* 2", "* 3")
    put(project, {SUMS: wrong, "tests/test_shop.py": "import nothing", OLD: ""})
    faults = examine(project, True).faults
    assert [fault.paths for fault in faults] == [["tests/test_shop.py"], [SUMS]]


@pytest.mark.course
def test_a_loop_that_never_ends(project, monkeypatch):
    monkeypatch.setattr(bisection, "PATIENCE", 1)
    put(project, {INIT: "import time\nwhile True: time.sleep(1)"})
    (fault,) = examine(project, True).faults
    assert fault.paths == [INIT] and "never ends" in fault.symptom


@pytest.mark.course
def test_an_unfinished_exercise_is_no_fault_and_hides_none(labs, project):
    labs("reset start --yes")
    labs("start m01-l1")
    assert "no fault: m01-l1-build" in labs("doctor")
    put(project, {SUMS: SUMS_L1.replace("* 2", "* 3")})
    assert "no fault: m01-l1-build" in labs("doctor")
    put(project, {INIT: 'SHOP = ""'})
    assert [fault.paths for fault in examine(project, True).faults] == [[INIT]]


@pytest.mark.course
def test_old_files_and_broken_surroundings_are_not_blamed_on_the_learner(project, tiny):
    test = "from resolver import NEW\ndef test_new(): assert NEW"
    put(tiny.root, {"snapshots/start/tests/test_shop.py": test})
    put(project, {"tests/test_shop.py": test})
    assert [f.code for f in examine(project, True).faults] == ["clean-copy-fails"]
    put(tiny.root, {f"snapshots/start/{INIT}": "NEW = 1"})
    assert [f.code for f in examine(project, True).faults] == ["course-updated"]


@pytest.mark.course
def test_the_output_is_safe_to_paste(labs, project):
    secret = "hunter2hunter2"
    put(project, {".env": f"KEY={secret}".encode("utf-16"), OLD: f"nonlocal {secret}"})
    put(project, {INIT: f"raise ValueError('{secret}')"})
    text = labs("doctor", 1) + (data := labs("doctor --json", 1))
    codes = {finding["code"] for finding in json.loads(data)["findings"]}
    assert codes == {"utf-16", "syntax-error", "breaking-change"}
    assert "hunter2" not in text and str(project.parent) not in text


@pytest.mark.course
def test_each_fault_of_a_real_venv_from_a_bare_python(tiny, tmp_path, monkeypatch):
    for name in ("LABS_CACHED_ENVS", "VIRTUAL_ENV"):
        monkeypatch.delenv(name, raising=False)
    folder = write_project(tiny, "start", tmp_path / "my caf\u00e9").folder

    def codes():
        return [
            finding.code for finding in diagnose(tiny, folder, tests=False).findings
        ]

    def fix(code, *words):
        assert codes() == [code]
        command = [sys._base_executable, PACKAGE.parent / "run.py", "reset", *words]
        subprocess.run(command, cwd=folder, check=True)
        assert codes() == ["venv-inactive"]

    fix("venv-missing", "--venv")
    folder = folder.rename(tmp_path / "it's moved")
    fix("venv-moved", "--yes")
    settings = folder / ".venv/pyvenv.cfg"
    settings.write_text("version = 3.9.1\n" + settings.read_text())
    fix("venv-python", "--venv")
    venv_python(folder / ".venv").unlink()
    fix("venv-broken", "--venv")

    put(folder, {".venv/mine": "", "older.txt": "pytest==8.4.2"})
    install(folder / ".venv", folder / "older.txt")
    assert "pytest is 8.4.2" in diagnose(tiny, folder, tests=False).faults[0].cause
    fix("venv-packages", "--venv")
    fix("venv-inactive", "--yes")
    assert (folder / ".venv/mine").exists()
    programs = venv_python(folder / ".venv").parent
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    assert codes() == [] and (programs / "labs").exists()
