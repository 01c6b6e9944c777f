"""Recordings made with an earlier release still replay, and can go on.

Release 1.0 wrote live_recordings/release-1.0.jsonl, with its simulated model standing
in for a live one. The token counts here are those that it printed.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from mock_endpoint import ROOT, says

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


@pytest.mark.parametrize(("snapshot", "steps"), [("start", 1), ("end-of-m01", 4)])
def test_an_early_snapshot_replays_its_own(snapshot, steps):
    out = python_in(snapshot, "-m", "resolver", "run", "T-90103", *REPLAY.split())
    report = json.loads(out)
    assert (report["model_calls"], report["proposal"]["amount_cents"]) == (steps, 4900)


def test_an_evaluation_replays(cli):
    done = cli(f"eval --design agent --kind question --repeats 1 {REPLAY}")
    assert done.json["scores"][0]["tokens"] == pytest.approx(1505.4)


def test_an_invalid_answer_goes_to_a_person_and_no_retry_is_looked_for(cli):
    text = FILE.read_text(encoding="utf-8")
    FILE.write_text(text.replace(r"\"reply\"", r"\"ponder\""), encoding="utf-8")
    done = cli(f"eval --design agent --kind question --repeats 1 {REPLAY}")
    assert done.json["scores"][0]["tokens"] == pytest.approx(1505.4)


@pytest.mark.parametrize(("design", "tokens"), [("agent", 3515), ("team", 2957)])
def test_it_replays_whatever_the_prompts_and_descriptions_become(
    cli, monkeypatch, design, tokens
):
    from resolver.agentic import Tool

    for name in ("agent.INSTRUCTIONS", "team.INVESTIGATE", "team.RESOLVE"):
        monkeypatch.setattr(f"resolver.designs.{name}", "Quite new words.")
    to_schema = Tool.to_schema
    monkeypatch.setattr(
        Tool, "to_schema", lambda tool: to_schema(replace(tool, description="New."))
    )
    assert cli(f"run T-90103 --design {design} {REPLAY}").json["tokens"] == tokens


@pytest.mark.parametrize(
    "run",
    [
        "T-90207 --design agent",
        "T-90207 --design fixed",
        "T-90601 --design agent",
        "T-90103 --design form",
        "T-90103 --design agent --trial 1",
    ],
)
def test_another_ticket_design_or_trial_gets_no_reply(cli, run):
    report = cli(f"run {run} {REPLAY}").json
    assert report["model_calls"] == 0 and "no recording" in report["detail"]


def test_one_design_never_gets_the_replies_of_another(cli):
    lines = FILE.read_text(encoding="utf-8").split("\n")
    FILE.write_text("\n".join(lines[:3] + lines[11:]), encoding="utf-8")  # No agent.
    assert cli(f"run T-90103 --design team {REPLAY}").json["stop"] == "answered"
    assert cli(f"run T-90103 --design agent {REPLAY}").json["model_calls"] == 0


def test_a_step_that_read_another_result_is_not_replayed(cli):
    text = FILE.read_text(encoding="utf-8")
    FILE.write_text(text.replace("paid_cents", "owed_cents"), encoding="utf-8")
    report = cli(f"run T-90103 --design agent {REPLAY}").json
    assert report["model_calls"] == 2 and "no recording" in report["detail"]


def test_it_goes_on_and_keeps_what_it_had(endpoint, cli):
    claim = {"reason": "", "problem": "other", "order_id": None, "items": []}
    endpoint.script = [says(json.dumps(claim))]
    before = FILE.read_bytes()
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
    live = "import resolver.models.live"
    loaded = python_in("end-of-m05", "-c", live + show).split()
    parts = {name.split(".")[1] for name in loaded if name.startswith("resolver.")}
    assert parts == {"agentic", "errors", "models"}
    assert "resolver.models.practice" not in loaded
    run = "from resolver.__main__ import main; main(['run', 'T-90103'])"
    loaded = python_in("end-of-m05", "-c", run + show).splitlines()[-1].split()
    models = {name.split(".")[2] for name in loaded if "resolver.models." in name}
    assert models == {"practice"}
