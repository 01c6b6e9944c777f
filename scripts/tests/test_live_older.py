"""Recordings made with an earlier release still replay, and can go on.

Release 1.0 wrote live_recordings/release-1.0.jsonl, with its simulated model standing
in for a live one. The token counts here are those that it printed. If a new prompt
fails these tests, describe the change in resolver/models/older.py.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mock_endpoint import ROOT
from mock_endpoint import cli as cli
from mock_endpoint import endpoint as endpoint
from mock_endpoint import last_snapshot as last_snapshot

FILE = Path("recordings/release-1.0.jsonl")
REPLAY = "--model replay:release-1.0 --json"
RECORD = "--model live --record release-1.0 --json"
NOTE = "older wording"


@pytest.fixture(autouse=True)
def released(cli):
    shutil.copytree(Path(__file__).with_name("live_recordings"), FILE.parent)


def python_in(snapshot, *arguments):
    env = os.environ | {"PYTHONPATH": str(ROOT / "snapshots" / snapshot)}
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("ticket", "design", "tokens"),
    [
        ("T-90103", "agent", 3515),
        ("T-90103", "team", 2957),
        ("T-90103", "router", 622),
        ("T-90601", "fixed", 1022),
        ("T-90703", "fixed", 376),
    ],
)
def test_a_run_replays_and_says_that_the_wording_is_older(cli, ticket, design, tokens):
    done = cli(f"run {ticket} --design {design} {REPLAY}")
    assert (done.json["stop"], done.json["tokens"]) == ("answered", tokens)
    assert done.err.count(NOTE) == 1


@pytest.mark.parametrize(("snapshot", "tokens"), [("start", 539), ("end-of-m01", 3080)])
def test_an_early_snapshot_replays_its_own(snapshot, tokens):
    out = python_in(snapshot, "-m", "resolver", "run", "T-90103", *REPLAY.split())
    assert json.loads(out)["tokens"] == tokens


def test_an_evaluation_replays(cli):
    done = cli(f"eval --kind question --repeats 1 {REPLAY}")
    assert done.json["scores"][0]["tokens"] == pytest.approx(1505.4)


def test_a_learners_own_edit_still_has_no_recording(cli, monkeypatch):
    from resolver.designs import agent

    edited = agent.INSTRUCTIONS.replace("Propose one", "Propose a single")
    monkeypatch.setattr(agent, "INSTRUCTIONS", edited)
    assert "no recording" in cli(f"run T-90103 {REPLAY}").json["detail"]


def test_it_goes_on_and_nothing_is_paid_for_twice(endpoint, cli):
    before = FILE.read_bytes()
    assert (cli(f"run T-90103 {RECORD}").status, endpoint.seen) == (0, [])
    assert cli(f"run T-90103 --design fixed --trial 2 {RECORD}").status == 0
    assert len(endpoint.seen) == 1 and FILE.read_bytes().startswith(before)
    assert NOTE not in cli(f"run T-90103 --design fixed --trial 2 {REPLAY}").err


@pytest.mark.parametrize(
    "setting",
    ["API=responses", "REASONING_EFFORT=low", 'EXTRA_BODY={"a":1}', "CONSTRAINED=yes"],
)
def test_it_does_not_go_on_under_a_new_setting(endpoint, cli, monkeypatch, setting):
    monkeypatch.setenv(*f"RESOLVER_{setting}".split("="))
    assert "other settings" in cli(f"run T-90103 {RECORD}").err


def test_the_adapter_loads_nothing_of_the_shop_and_a_practice_run_no_adapter():
    show = "; import sys; print(); print(*sys.modules)"
    live = "import resolver.models.live, resolver.models.wire.messages"
    loaded = python_in("end-of-m05", "-c", live + show).split()
    parts = {name.split(".")[1] for name in loaded if name.startswith("resolver.")}
    assert parts == {"agentic", "errors", "models"}
    assert "resolver.models.practice" not in loaded
    run = "from resolver.__main__ import main; main(['run', 'T-90103'])"
    loaded = python_in("end-of-m05", "-c", run + show).splitlines()[-1].split()
    models = {name.split(".")[2] for name in loaded if "resolver.models." in name}
    assert models == {"practice"}
