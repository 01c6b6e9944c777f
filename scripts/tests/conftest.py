"""Shared fixtures, and the rule that a skipped test is a failed test."""

import compileall
import os
import subprocess
import sys
from pathlib import Path

import pytest
from tiny_course import build_course

from labs.curriculum.course import load_course

pytest_plugins = ["loop_project", "mock_endpoint", "site_browser"]
SCRIPTS = Path(__file__).resolve().parent.parent


def pytest_sessionstart(session):
    """Compile once what hundreds of processes import. Many may not save bytecode."""
    if not hasattr(session.config, "workerinput"):
        for package in [SCRIPTS / "labs", *SCRIPTS.parent.glob("snapshots/*/resolver")]:
            compileall.compile_dir(package, quiet=2)


def refuse_skip(report):
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return refuse_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return refuse_skip((yield))


@pytest.fixture
def tiny_root(tmp_path, monkeypatch):
    """The folder of a tiny course, which `labs` uses in place of the real one."""
    root = build_course(tmp_path / "course")
    monkeypatch.setenv("LABS_COURSE", str(root))
    return root


@pytest.fixture
def tiny(tiny_root):
    """The tiny course, loaded."""
    return load_course(tiny_root)


@pytest.fixture
def run_labs():
    """Run `labs` as a real process: `run_labs("check", cwd=folder)`."""

    def run(*arguments, cwd):
        return subprocess.run(
            [sys.executable, "-P", "-m", "labs", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | {"PYTHONPATH": str(SCRIPTS)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    return run
