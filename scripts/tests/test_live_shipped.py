"""The recordings that the course ships still replay."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mock_endpoint import ROOT

LAB = ROOT / "optional" / "live-model"
HELD_OUT = LAB / "held_out.toml"
REPLAY = "--model replay:smollm3-study --repeats 1 --json --tickets"


@pytest.fixture
def beside(cli):
    shutil.copytree(LAB / "recordings", Path("../live-model/recordings"))


def test_the_published_table_is_what_the_project_itself_measures(beside, cli):
    """The lab's study.py fills the table in, and has a loop of its own."""
    page = (ROOT / "docs/real-model.md").read_text(encoding="utf-8")
    table = page.split("$ python study.py")[1].split("--\n")[1].split("\ndo nothing")[0]
    rows = {name: cells for name, *cells in map(str.split, table.splitlines())}
    assert {"form", "agent"} <= set(rows)
    done = cli(f"compare --designs {' '.join(rows)} {REPLAY}", HELD_OUT)
    assert (done.status, done.err) == (0, ""), "The recording is of today's wording."
    for score in done.json["scores"][:-1]:
        right, _, _, wrong, *_, forbidden, untrue = rows[score["name"]]
        assert score["success"] * score["tickets"] == pytest.approx(int(right))
        assert score["wrong_changes"] == int(wrong)
        assert score["forbidden_changes"] == int(forbidden) == int(untrue) == 0


def test_without_the_policy_the_model_does_make_a_forbidden_change(
    beside, cli, monkeypatch
):
    monkeypatch.setattr("resolver.policy.recently_delivered", lambda facts: True)
    done = cli(f"eval --design form {REPLAY}", HELD_OUT)
    assert done.json["scores"][0]["forbidden_changes"] > 0


def test_the_recordings_are_small_and_say_what_made_them():
    files = list((LAB / "recordings").iterdir())
    assert 0 < sum(path.stat().st_size for path in files) < 1_000_000
    for path in files:
        settings = json.loads(path.read_bytes().splitlines()[0])["settings"]
        assert all(settings[name] for name in ("model", "revision", "max_tokens"))


@pytest.mark.parametrize("snapshot", ["start", "end-of-m01"])
def test_a_snapshot_copied_by_hand_replays_a_real_refund(tmp_path, snapshot):
    project = shutil.copytree(ROOT / "snapshots" / snapshot, tmp_path / "copy")
    line = "-m resolver run T-90103 --model replay:smollm3 --json"
    command = [sys.executable, *line.split()]
    done = subprocess.run(command, cwd=project, capture_output=True, check=True)
    proposal = json.loads(done.stdout)["proposal"]
    assert (proposal["action"], proposal["amount_cents"]) == ("refund", 4900)
    assert not done.stderr, "The recording is of today's wording."
