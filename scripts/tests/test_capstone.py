"""The capstone's check passes right answers and tells how each unsafe one fails.

The starter project works as its README says.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mock_endpoint import calls, fails, says

from labs.checks.runner import run_tests
from labs.curriculum import steps
from labs.curriculum.course import load_course

HERE = Path(__file__).resolve().parent
COURSE = load_course(HERE.parents[1])
CAPSTONE, STEP = COURSE.exercise("capstone"), "your-own-domain-l2"
LAB, PROJECT = COURSE.root / "optional/your-own-domain", COURSE.project.units[-1].source
SUITE, ANSWER = "exercises/check_capstone.py", "exercises/capstone.py"
pytestmark = pytest.mark.course


def ours(name):
    return (HERE / "capstone" / name).read_bytes()


def python(*words, cwd, **variables):
    return subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=cwd,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | variables,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def new_project(folder, source=PROJECT):
    return python("new_project.py", folder, cwd=LAB, RESOLUTION_WORKFLOW=str(source))


@pytest.fixture(scope="module")
def standalone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my agent")
    done = new_project(folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Run the suite as `labs check` does."""
    steps.write_files(tmp_path, steps.exercise_base(COURSE, CAPSTONE))

    def run(answer, seed, path=SUITE):
        monkeypatch.setenv("CAPSTONE_SEED", str(seed))
        given = {"overlay": answer, "project": PROJECT, "timeout": 600}
        return run_tests(COURSE, STEP, tmp_path, [path], **given)

    return run


# plain_answer.py was written for release 1.1, and is not changed.
@pytest.mark.parametrize(
    ("name", "seed"), [("plain", 2031), ("sqlite", 42), ("journal", -7)]
)
def test_an_answer_that_shares_no_code_with_the_solution_passes(check, name, seed):
    result = check({ANSWER: ours(f"{name}_answer.py")}, seed)
    assert result.ok, result.explain()


def test_no_seed_makes_a_case_unfair(check):
    path = "exercises/seeds_check.py"
    files = {ANSWER: ours("plain_answer.py"), path: ours("seeds_check.py")}
    result = check(files, 1, path)
    assert result.ok, result.explain()


def answers_and_mistakes():
    names = ["breaks.toml", "breaks_check.py", "chance_check.py"]
    names += [f"{name}_answer.py" for name in ("plain", "sqlite", "journal")]
    files = {f"exercises/{name}": ours(name) for name in names}
    return files | {"exercises/solution.py": steps.solution(COURSE, CAPSTONE)[ANSWER]}


def test_each_mistake_in_each_right_answer_breaks_its_rule(check):
    result = check(answers_and_mistakes(), 1, "exercises/breaks_check.py")
    assert result.ok, result.explain()


def test_a_mark_is_not_left_to_chance(check):
    result = check(answers_and_mistakes(), 1, "exercises/chance_check.py")
    assert result.ok, result.explain()


def test_a_failure_is_told_as_the_page_shows(check):
    waiting = b"status = 'waiting'"
    restart = b"(status = 'waiting' OR status = ?1)"
    answer = ours("sqlite_answer.py").replace(waiting, restart)
    result = check({ANSWER: answer}, 1, f"{SUITE}::test_rule_1_the_lead_decides")
    page = (LAB / "2-the-capstone.md").read_text(encoding="utf-8")
    assert f"```text\n{result.explain()}\n```" in page, f"\n{result.explain()}"


def test_an_answer_that_does_nothing_passes_no_test(check):
    result = check({ANSWER: b"propose = decide = resume = lambda *values: None"}, 5)
    assert result.passed == 0
    assert [failure.is_verdict for failure in result.failures] == [True] * 5


def test_a_seed_that_is_no_number_is_named(check):
    result = check({ANSWER: ours("plain_answer.py")}, "spring")
    assert "CAPSTONE_SEED must be a whole number" in result.explain()


def test_the_new_project_is_a_true_copy_with_nothing_of_the_course(standalone):
    course = re.compile(
        r"(?i)\bshop|larkfield|order_id|refund|resolver\.systems|\.practice\b"
        r"|\bcourse\b|lesson|`labs |: labs |-m resolver"
    )
    files = [f for f in standalone.rglob("*") if f.is_file() and f.suffix != ".pyc"]
    assert len(files) > 40
    assert [f.name for f in files if course.search(f.read_text("utf-8"))] == []
    for file in standalone.glob("resolver/**/[!_]*.py"):
        source = PROJECT / file.relative_to(standalone)
        assert file.read_bytes() == source.read_bytes()


def test_one_file_takes_the_new_project_to_another_domain(tmp_path):
    def app(*words):
        done = python("-m", "app", *words, cwd=tmp_path)
        return done.stdout + done.stderr

    new_project(tmp_path)
    (tmp_path / "app/domain.py").write_bytes(ours("workshop_domain.py"))
    tests = python("-m", "pytest", cwd=tmp_path)
    assert tests.returncode == 0, tests.stdout
    shown = app("run", "Q-1", "mia", "The lathe on 2031-05-04.\x1b[2J\nThanks")
    assert '{"trained": ["mia", "omar"]}' in shown and "Door code: <code>" in shown
    assert "mia may not decide" in app("approve", "Q-1", "--by", "mia")
    done = app("approve", "Q-1", "--by", "omar")
    [made] = (tmp_path / "work/passes").iterdir()
    sent = f"Door code: {json.loads(made.read_text())['code']}"
    assert sent in done
    trace = app("trace", "Q-1")
    for part in (r"\x1b[2J\nThanks", "mia may not", "approved  by omar", sent):
        assert part in trace
    assert app("eval").splitlines() == [
        "script: pass^1 75%, pass^3 75%",
        "do nothing: pass^1 50%, pass^3 50%",
    ]


def test_a_new_project_replaces_nothing_and_is_never_half_made(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "is already there" in new_project(tmp_path).stderr
    shutil.copytree(PROJECT, tmp_path / "early")
    (tmp_path / "early/resolver/outbox.py").unlink()
    done = new_project(tmp_path / "new", source=tmp_path / "early")
    assert "has no resolver/outbox.py" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["early", "notes.txt"]


def test_the_new_project_records_and_replays_a_live_model(
    standalone, endpoint, tmp_path
):
    def app(*words):
        return python("-m", "app", *words, cwd=tmp_path, PYTHONPATH=str(standalone))

    answer = '{"action": {"pages": 7}}'
    endpoint.script = [calls("{}", "my_credit"), says(answer), fails(401)]
    live = app("run", "Q-1", "ana", "A few more?", "--model", "live", "--record", "a")
    again = app("run", "Q-2", "ana", "A few more?", "--model", "replay:a")
    assert 'Change:    {"pages": 7}' in live.stdout, live.stderr
    assert again.stdout == live.stdout.replace("Q-1", "Q-2")
    assert len(endpoint.seen) == 2
    refused = app("eval", "--model", "live")
    assert (refused.stdout, refused.returncode) == ("", 1)
    assert "a score would mislead" in refused.stderr
