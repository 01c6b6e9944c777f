"""A Python that was started early gives the verdict that a new one would."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from repairing import OWN_L1, make_project, put
from tiny_course import START, SUMS

from labs.checks import pytest_process
from labs.checks.pytest_process import standing_by
from labs.checks.runner import run_check
from labs.curriculum.course import PACKAGE

PYTHON = Path(sys.executable)
STRICT = START["pyproject.toml"] + 'filterwarnings = ["error"]\n'


@pytest.fixture
def project(tiny, tmp_path, monkeypatch):
    put(tiny.root, {"snapshots/start/pyproject.toml": STRICT})
    return make_project(tiny, tmp_path, monkeypatch, "m01-l1")


def check(tiny, project, **options):
    build = tiny.exercise("m01-l1-build")
    return run_check(tiny, build, project, python=PYTHON, **options)


@pytest.mark.parametrize(
    "files, ok, processes",
    [
        ({SUMS: OWN_L1}, True, 1),
        ({SUMS: "def double(n):\n    raise KeyError(n)"}, False, 1),
        ({SUMS: OWN_L1 + "PATTERN = '\\d'"}, False, 1),
        ({SUMS: OWN_L1, "argparse.py": "raise KeyError"}, False, 2),
    ],
)
def test_the_verdict_is_the_same(tiny, project, monkeypatch, files, ok, processes):
    put(project, files)
    cold, starts, real = check(tiny, project), [], pytest_process.started
    monkeypatch.setattr(
        pytest_process, "started", lambda *a, **k: starts.append(a) or real(*a, **k)
    )
    with standing_by(PYTHON, project, [SUMS]) as standby:
        assert check(tiny, project, standby=standby) == cold
    assert (cold.ok, len(starts)) == (ok, processes)


def test_a_check_that_is_stopped_takes_its_children_with_it(tiny, project, tmp_path):
    hang = f"""import os, pathlib, subprocess, sys
words = [sys.executable, "-c", "import time; time.sleep(60)"]
child = subprocess.Popen(words, start_new_session=True)
pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(child.pid))
child.wait()"""
    put(project, {SUMS: hang})

    def until_it_hangs(process, seconds):
        while process.poll() is None and not any(
            p.stat().st_size for p in tmp_path.glob("pid")
        ):
            real(process, 0.02)
        return False

    real = pytest_process.ends_within
    with pytest.MonkeyPatch.context() as patch, standing_by(PYTHON, project) as standby:
        patch.setattr(pytest_process, "ends_within", until_it_hangs)
        assert "Stopped after" in check(tiny, project, standby=standby).problem
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        psutil.wait_procs([child], timeout=1)
        assert child.status() == psutil.STATUS_ZOMBIE


def test_watching_carries_nothing_from_one_run_to_the_next(project):
    once = "import sys\nassert not hasattr(sys, 'ran')\nsys.ran = True\n"
    put(project, {SUMS: once + OWN_L1})
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "labs", "check", "m01-l1-build", "--watch"],
        env=os.environ | {"PYTHONPATH": str(PACKAGE.parent)},
        stdout=subprocess.PIPE,
        text=True,
    ) as watcher:
        try:
            verdicts = (line[:4] for line in watcher.stdout if "m01-l1-build:" in line)
            assert next(verdicts) == "PASS"
            for answer, verdict in [("* number", "FAIL"), ("+ number", "PASS")]:
                put(project, {"new.tmp": once + OWN_L1.replace("+ number", answer)})
                os.utime(project / "new.tmp", (1e9, 1e9))  # The same size and time.
                (project / "new.tmp").replace(project / SUMS)
                assert next(verdicts) == verdict
        finally:
            watcher.terminate()
