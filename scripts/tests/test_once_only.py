"""Real processes are killed and raced, and the shop still writes exactly once."""

import shutil

import pytest
from once_only import APPROVE, RESUME, Project

pytestmark = pytest.mark.course


@pytest.fixture(scope="module")
def waiting(tmp_path_factory):
    folder = tmp_path_factory.mktemp("waiting")
    Project(folder).run("run", "T-90207")
    return folder


@pytest.fixture
def project(waiting, tmp_path):
    """A project in which R-0001, a refund of $18.00, awaits approval."""
    return Project(shutil.copytree(waiting, tmp_path / "project"))


def test_a_hard_kill_at_every_step_ends_in_one_write(project, waiting, tmp_path):
    verbs = project.run(*APPROVE, mode="list").stderr.split()
    # A kill between two reads leaves the same files, so one stands for them all.
    # Every table is there by now, so a CREATE only reads.
    reads = ("SELECT", "PRAGMA", "CREATE")
    writes = [n for n, verb in enumerate(verbs) if verb not in reads]
    left_behind = set()
    for step in sorted({*writes, *(n + 1 for n in writes)}):
        killed = Project(shutil.copytree(waiting, tmp_path / str(step)))
        assert killed.run(*APPROVE, mode=step, status=None).returncode not in (0, 1, 2)
        # Look at a copy, so that the project itself must recover from the kill.
        seen = Project(shutil.copytree(killed.folder, tmp_path / f"{step}-seen"))
        [stage] = seen.stages()
        told = seen.sql("workflow.db", "SELECT * FROM outbox")
        left_behind.add((stage, len(seen.changes()), len(told)))
        killed.run(*(APPROVE if stage == "awaiting_approval" else RESUME))
        killed.assert_paid_once()
    assert left_behind == {
        ("awaiting_approval", 0, 0),
        ("approved", 0, 0),
        ("writing", 0, 0),
        ("writing", 1, 0),
        ("writing", 1, 1),
        ("done", 1, 1),
    }


def test_a_resume_can_be_killed_too(project):
    project.run(*APPROVE, status=137, RESOLVER_CRASH_AT="before_write")
    project.run(*RESUME, status=137, RESOLVER_CRASH_AT="before_write")
    assert project.changes() == []
    project.run(*RESUME, status=137, RESOLVER_CRASH_AT="after_write")
    project.run(*RESUME, "--next-week")
    project.assert_paid_once()


@pytest.mark.parametrize("fault", ["timeout", "lose_reply", "slow_read"])
def test_a_shop_that_fails_once_pays_once(project, fault):
    project.run(*APPROVE, RESOLVER_FAULT=fault)
    project.assert_paid_once()


def test_of_eight_people_who_approve_at_once_one_decides(project):
    ends = project.at_once(("approve", "R-0001", "--by", f"p{n}") for n in range(8))
    statuses = [status for status, _ in ends]
    assert sorted(statuses) == [0] + [2] * 7, ends
    assert all("already decided" in error for status, error in ends if status)
    assert project.assert_paid_once()["decision"]["by"] == f"p{statuses.index(0)}"


@pytest.mark.parametrize("point", ["before_write", "after_write"])
def test_eight_processes_that_resume_at_once_write_once(project, point):
    project.run(*APPROVE, "--crash-at", point, status=137)
    assert project.at_once([RESUME] * 8) == [(0, "")] * 8
    project.assert_paid_once()


def test_a_yes_that_races_a_no_is_written_only_if_it_won(project):
    yes, no = project.at_once([APPROVE, ("reject", "R-0001", "--by", "night-shift")])
    end = (yes[0], no[0], project.stages(), len(project.changes()))
    assert end in [(0, 2, ["done"], 1), (2, 0, ["rejected"], 0)]


def test_separate_runs_at_once_cannot_refund_more_than_was_paid(tmp_path):
    project = Project(tmp_path)
    assert project.at_once([("run", "T-90103")] * 4) == [(0, "")] * 4
    project.at_once(("approve", f"R-000{n}", "--by", "lead") for n in range(1, 5))
    assert sorted(project.stages()) == ["blocked"] * 3 + ["done"]
    assert [change[1:] for change in project.changes()] == [
        ("refund", "LK-640436", 4900)
    ]


def test_resuming_runs_the_stored_arguments_and_asks_no_model(project, tmp_path):
    project.run(*APPROVE, "--crash-at", "before_write", status=137)
    project.code = shutil.copytree(project.code, tmp_path / "code")
    shutil.rmtree(project.code / "resolver" / "models")
    project.run(*RESUME)
    project.assert_paid_once()


def test_arguments_edited_after_the_approval_are_never_written(project):
    project.run(*APPROVE, "--crash-at", "before_write", status=137)
    project.sql("workflow.db", "UPDATE cases SET body = replace(body, ':1800', ':900')")
    assert "not the proposal" in project.json(*RESUME, status=1)["detail"]
    assert project.changes() == []


def test_with_two_pending_an_answer_reaches_only_the_run_that_it_names(project):
    project.run("run", "T-90103")
    project.run("approve", "r-0002", "--by", "support-lead")
    assert project.stages() == ["awaiting_approval", "done"]
    assert project.changes() == [("op-R-0002", "refund", "LK-640436", 4900)]


def test_resume_is_no_way_around_a_decision(project):
    project.run(*RESUME, status=2)
    project.run("reject", "R-0001", "--by", "support-lead")
    project.run(*RESUME, status=2)
    project.run(*APPROVE, status=2)
    assert (project.stages(), project.changes()) == (["rejected"], [])


def test_someone_with_no_login_name_is_asked_for_one(project):
    # The project's folder comes first on the path, so this stands in for getpass.
    nameless = "def getuser():\n    raise OSError\n"
    (project.folder / "getpass.py").write_text(nameless, encoding="utf-8")
    assert "--by" in project.run("approve", "R-0001", status=2).stderr
    assert project.stages() == ["awaiting_approval"]
