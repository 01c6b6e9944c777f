"""A check passes only when the course's tests all ran and passed."""

import os
import sys
from pathlib import Path

import pytest
from tiny_course import SUMS

from labs.checks.runner import run_check
from labs.curriculum.steps import files_at, write_files

WRONG = "def double(number):\n    return number + 2\n"


@pytest.fixture
def check(tiny, tmp_path):
    def run(files, **options):
        folder = tmp_path / "project"
        write_files(folder, files_at(tiny, "m01-l1"))
        write_files(folder, {path: text.encode() for path, text in files.items()})
        exercise = tiny.exercise("m01-l1-build")
        return run_check(tiny, exercise, folder, python=Path(sys.executable), **options)

    return run


def test_changing_the_tests_does_not_pass_a_wrong_answer(check):
    patch = "import resolver.sums\nresolver.sums.double = lambda n: 6\n"
    result = check(
        {
            SUMS: WRONG,
            "tests/test_double.py": "def test_a(): pass",
            "conftest.py": patch,
        }
    )
    assert not result.ok
    assert result.explain() == (
        "  Broken rule: Double gives twice as much\n    assert 5 == 6"
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import pytest\ndef double(n): pytest.skip()", "was skipped"),
        ("import os\nos._exit(0)", "stopped before the checks ended"),
        ("def double(:", "in resolver/sums.py, line 1"),
        (
            "def double(n): raise OSError(__file__, object())",
            "sums.py] <object object>",
        ),
    ],
)
def test_a_check_that_cannot_finish_fails_and_says_why(check, source, message):
    result = check({SUMS: source})
    assert not result.ok
    assert message in result.explain()
    assert "tmp" not in result.explain()


def test_a_check_with_no_tests_fails(check):
    assert "No test ran" in check({}, overlay={"tests/test_double.py": b""}).problem


def test_an_endless_loop_is_stopped(check):
    assert "Stopped after" in check({SUMS: "while True: pass"}, timeout=0.5).problem


def test_a_given_environment_replaces_the_inherited_one(check, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    source = "import os\ndef double(n): return 0 if 'SECRET' in os.environ else 6"
    env = {name: value for name, value in os.environ.items() if name != "SECRET"}
    assert check({SUMS: source}, env=env).ok
