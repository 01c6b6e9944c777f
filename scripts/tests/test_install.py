"""Real environments: a new project's .venv, the shared cache, and the wheel."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from labs import envs
from labs.course import PACKAGE, load_course
from labs.errors import LabsError
from labs.steps import files_at

ROOT = PACKAGE.parent.parent


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def launcher(venv, windows_name):
    return envs.venv_python(venv).with_name(windows_name if os.name == "nt" else "labs")


def test_an_old_python_is_told_so():
    script = "import runpy, sys; sys.version_info = (3, 9, 0)\n"
    script += "runpy.run_path('scripts/run.py', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True)
    assert done.returncode == 2
    assert b"needs Python 3.11 or later" in done.stderr


def test_a_cached_environment_is_built_once_and_again_after_a_failure(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("LABS_CACHE", str(tmp_path))
    builds = []

    def make_venv(venv):
        builds.append(venv)
        python = envs.venv_python(venv)
        python.parent.mkdir(parents=True)
        python.touch()
        if len(builds) == 1:
            raise LabsError("No network")
        return python

    monkeypatch.setattr(envs, "make_venv", make_venv)
    monkeypatch.setattr(envs, "_uv", lambda *arguments: None)
    with pytest.raises(LabsError):
        envs.cached_python_for("a==1\nb==2")
    with ThreadPoolExecutor() as pool:
        same = set(pool.map(envs.cached_python_for, ["# Why.\nb==2\r\na==1"] * 4))
    assert (len(same), len(builds)) == (1, 2)
    assert envs.cached_python_for("a==1\nb==3") not in same


@pytest.mark.course
def test_a_new_project_has_pip_and_labs_and_survives_a_broken_venv(
    tiny_root, run_labs, tmp_path
):
    project = tmp_path / "my caf\u00e9"
    made = run_labs("new", project, "--at", "m01-l1", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    assert "2 passed" in made.stdout
    assert "Proposal: refund" in made.stdout
    python, labs = (
        envs.venv_python(project / ".venv"),
        launcher(project / ".venv", "labs.cmd"),
    )
    run(python, "-m", "pip", "install", "-r", "requirements.txt", cwd=project)
    next(project.glob(".venv/**/site-packages/pytest/__init__.py")).unlink()
    next(project.glob(".venv/**/site-packages/pytest/__main__.py")).unlink()
    assert "PASS" in run(labs, "check", "m01-l1-build", cwd=project)


@pytest.mark.course
def test_an_installed_wheel_carries_the_whole_course(tmp_path):
    uv, venv = envs.find_uv(), tmp_path / "tool"
    run(uv, "build", "--out-dir", tmp_path / "dist", cwd=ROOT)
    python = envs.make_venv(venv)
    wheel = next(tmp_path.glob("dist/*.whl"))
    run(uv, "pip", "install", "--python", python, wheel, cwd=tmp_path)

    course = load_course(ROOT)
    packaged = load_course(next(venv.glob("**/labs/_course")))
    for step in (step for track in course.tracks for step in track.steps):
        assert files_at(packaged, step) == files_at(course, step)
    assert "refund" in run(launcher(venv, "labs.exe"), "new", cwd=tmp_path)
    project = tmp_path / "resolution-workflow"
    labs = launcher(project / ".venv", "labs.cmd")
    assert "Started m01-l1" in run(labs, "start", "m01-l1", cwd=project)
