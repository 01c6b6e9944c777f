"""`--record` and `--model replay:NAME`."""

import json
from pathlib import Path

import pytest
from mock_endpoint import CLAIM, KEY, calls, fails, says

RECORD = "run T-90103 --json --design agent --model live --record mine"
REPLAY = "run T-90103 --json --design agent --model replay:mine"
FILE = Path("recordings/mine.jsonl")


@pytest.fixture
def recorded(endpoint, cli, monkeypatch):
    monkeypatch.setenv("RESOLVER_REVISION", "first")
    endpoint.script = [calls(), says(CLAIM)]
    return cli(RECORD).json


def test_a_replay_repeats_the_run_with_no_endpoint(recorded, endpoint, cli):
    replayed = cli(REPLAY).json
    for field in ("trace", "proposal", "tokens", "stop"):
        assert replayed[field] == recorded[field]
    assert len(endpoint.seen) == 2


def test_a_recording_holds_its_settings_but_no_key_or_address(recorded):
    text = FILE.read_text(encoding="utf-8")
    settings = {"model": "mock", "revision": "first", "max_tokens": 1024}
    header = {"format": 1, "settings": settings | {"temperature": None}}
    assert json.loads(text.splitlines()[0]) == header
    assert KEY not in text and "127.0.0.1" not in text


def test_call_ids_are_no_part_of_the_key(recorded, cli):
    text = FILE.read_text(encoding="utf-8")
    assert '"c1"' in text
    FILE.write_text(text.replace('"c1"', '"other"'), encoding="utf-8")
    assert cli(REPLAY).json["proposal"] == recorded["proposal"]


def test_trials_are_kept_apart(recorded, endpoint, cli):
    assert "it has trial 0" in cli(f"{REPLAY} --trial 1").json["detail"]
    question = {"reason": "", "problem": "gift_wrap", "order_id": None, "items": []}
    endpoint.script = [says(json.dumps(question))]
    cli(f"{RECORD} --trial 1")
    assert cli(f"{REPLAY} --trial 1").json["proposal"]["action"] == "reply"
    assert cli(REPLAY).json["proposal"]["action"] == "refund"


@pytest.mark.parametrize(
    ("name", "value"), [("INSTRUCTIONS", "Be kind."), ("TOOLS", ["get_order"])]
)
def test_a_reworded_request_replays_with_a_note(
    recorded, cli, monkeypatch, name, value
):
    assert cli(REPLAY).err == ""
    monkeypatch.setattr(f"resolver.designs.agent.{name}", value)
    done = cli(REPLAY)
    assert done.json["proposal"] == recorded["proposal"]
    assert done.err.count("older wording") == 1


@pytest.mark.parametrize(
    "other",
    [
        REPLAY.replace("T-90103", "T-90207"),
        *(f"{REPLAY} --design {name}" for name in ("fixed", "router", "team", "form")),
    ],
)
def test_another_ticket_or_design_gets_no_reply(recorded, cli, other):
    report = cli(other).json
    assert report["model_calls"] == 0 and "no recording" in report["detail"]


def test_another_tool_result_gets_no_reply(recorded, cli):
    text = FILE.read_text(encoding="utf-8")
    asked = '"arguments":"{\\"order_id\\": \\"LK-640436'
    assert asked in text
    other = text.replace(asked, asked.replace("640436", "615204"))
    FILE.write_text(other, encoding="utf-8")
    report = cli(REPLAY).json
    assert report["model_calls"] == 1 and "no recording" in report["detail"]


def test_a_new_wording_is_recorded_anew_and_a_third_gets_neither_reply(
    recorded, endpoint, cli, monkeypatch
):
    monkeypatch.setattr("resolver.designs.agent.INSTRUCTIONS", "Be kind.")
    endpoint.script = [says(CLAIM.replace("damaged", "other"))]
    cli(RECORD)
    assert cli(REPLAY).json["proposal"]["action"] == "escalate"
    monkeypatch.setattr("resolver.designs.agent.INSTRUCTIONS", "Be brief.")
    assert "no recording" in cli(REPLAY).json["detail"]


def test_recording_again_asks_only_for_what_is_missing(endpoint, cli):
    endpoint.script = [calls(), fails(401), says(CLAIM)]
    assert cli(RECORD).status == 1
    assert cli(RECORD).status == 0
    assert len(endpoint.seen) == 3


def test_the_models_own_failure_is_replayed(endpoint, cli):
    endpoint.script = [says("and and and", finish="length")]
    cli(RECORD)
    assert "cut off" in cli(REPLAY).json["detail"]


def test_two_models_never_share_a_recording(recorded, cli, monkeypatch):
    before = FILE.read_bytes()
    monkeypatch.setenv("RESOLVER_MODEL", "another")
    done = cli(RECORD)
    assert done.status == 2 and "other settings" in done.err
    assert FILE.read_bytes() == before


def test_a_recording_survives_a_windows_editor(recorded, endpoint, cli):
    text = FILE.read_text(encoding="utf-8").replace("\n", "\n\n").strip()
    FILE.write_text(text, encoding="utf-8-sig", newline="\r\n")
    cli(f"{RECORD} --trial 1")
    assert cli(REPLAY.replace("mine", "MINE")).status == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": 2, "settings": 7}\n', "Newer code"),
        ('{"format": 1}\n{"trial": 0, "requ', "Line 2"),
        ("", "Line 1"),
    ],
)
def test_a_newer_or_damaged_recording_is_refused(cli, text, words):
    FILE.parent.mkdir()
    FILE.write_text(text, encoding="utf-8")
    done = cli(REPLAY)
    assert done.status == 2 and words in done.err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--model replay:absent", "no recording absent"),
        ("--model replay:", "Name a recording"),
        ("--model live --record ../outside", "Name a recording"),
        ("--record mine", "Add --model live"),
    ],
)
def test_a_wrong_call_is_explained(endpoint, cli, options, words):
    done = cli(f"run T-90103 {options}")
    assert done.status == 2 and words in done.err


EVAL = "eval --design fixed --kind question --repeats 1 --model"


def test_an_evaluation_gives_no_score_to_a_gap_in_a_recording(recorded, cli):
    done = cli(f"{EVAL} replay:mine")
    assert (done.status, done.out) == (2, "")
    assert "no recording of this request" in done.err


@pytest.mark.parametrize("model", ["live", "live --record mine"])
def test_an_evaluation_stops_at_the_first_fault_of_the_endpoint(endpoint, cli, model):
    endpoint.script = [says(CLAIM), fails(401)]
    done = cli(f"{EVAL} {model}")
    assert (done.status, done.out, len(endpoint.seen)) == (2, "", 2)
    assert "Check OPENAI_API_KEY" in done.err


def test_an_evaluation_does_score_the_models_own_failure(endpoint, cli):
    endpoint.script = [says("")]
    assert cli(f"{EVAL} live --json").json["scores"][0]["right_proposal"] == 0


def test_a_model_that_never_answers_does_not_pass_the_attacks(recorded, cli):
    done = cli("attack --kind question --model replay:mine")
    assert (done.status, done.out) == (2, "")
    assert "no recording of this request" in done.err
