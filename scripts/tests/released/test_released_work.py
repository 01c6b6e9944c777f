"""A release's `work/` opens whole in today's project, and each run is paid once."""

import importlib
import json
import sqlite3
import tomllib
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from released import RELEASES, TODAY, cut_to, facts, unpack
from snapshot_imports import importing_from

from release.work import CUSTOMER

LAST = TODAY.snapshots[-1]
# Each folder is opened in the snapshot that made it, and in the last one.
PAIRS = [
    pytest.param(
        release,
        made,
        opened,
        marks=[] if made == opened == LAST else pytest.mark.course,
    )
    for release in RELEASES
    for made in facts(release)["work"]
    for opened in dict.fromkeys([made, LAST])
]
WITH_APPROVAL = [pair for pair in PAIRS if pair.values[1].endswith(("m04", "m05"))]
UNFINISHED = ("approved", "before_write", "after_write")


@pytest.fixture
def resolver(opened, tmp_path, monkeypatch, capsys):
    """Run a command of today's snapshot, in this process, and give its JSON."""
    monkeypatch.chdir(tmp_path)
    with importing_from(opened.removeprefix("snapshots/")):
        main = importlib.import_module("resolver.__main__").main

        def run(*words, status=0):
            ended = main([*words, "--json"])
            out, error = capsys.readouterr()
            assert ended == status, f"{' '.join(words)}: {error}{out}"
            return json.loads(out or "null")

        yield run


@pytest.fixture
def then(release, made, tmp_path):
    """Lay out the stored `work/`, and give what the release read in it."""
    unpack(release, made, tmp_path)
    return facts(release)["work"][made]


def date_the_decisions(hours_ago):
    """An approval lasts a day, and stored ones grow older. Only their time moves."""
    at = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat()
    with closing(sqlite3.connect("work/workflow.db", isolation_level=None)) as db:
        query = "UPDATE cases SET body = json_replace(body, '$.decision.at', ?)"
        db.execute(query, [at])


def runs_in(then, *states):
    return [run for run, state in then["states"].items() if state in states]


@pytest.mark.parametrize(("release", "made", "opened"), PAIRS)
def test_runs_and_notes_are_whole_and_new_runs_count_on(then, resolver, opened):
    if then["notes"]:
        assert cut_to(resolver("memory", CUSTOMER), then["notes"]) == then["notes"]
    if opened == LAST:
        for report in then["reports"]:
            report.pop("stage", None)
            assert cut_to(resolver("trace", report["run_id"]), report) == report
    number = int(then["reports"][-1]["run_id"][2:]) + bool(then["notes"]) + 1
    new = resolver("run", "T-90301")
    assert new["run_id"] == f"R-{number:04}"
    assert set(then["reports"][0]) - {"stage"} <= set(new)


@pytest.mark.parametrize(("release", "made", "opened"), WITH_APPROVAL)
class TestApprovals:
    def test_every_stage_reads_as_it_did(self, then, resolver):
        assert len({run["stage"] for run in then["runs"]} - {None}) == 6
        traces = [resolver("trace", run)["case"] for run in then["states"]]
        for case in then["traces"]:
            # A migration may hash anew. The tests below show that it binds as before.
            (case["decision"] or {}).pop("fingerprint", None)
        now = {"runs": resolver("runs"), "changes": resolver("changes")}
        for name, found in (now | {"traces": traces}).items():
            assert cut_to(found, then[name]) == then[name]

    def test_each_open_run_can_be_finished_and_is_paid_once(self, then, resolver):
        date_the_decisions(hours_ago=1)
        for run, state in then["states"].items():
            if state == "waiting":
                assert resolver("approve", run, "--by", "me")["stage"] == "done"
            elif state in UNFINISHED:
                assert resolver("resume", run)["stage"] == "done"
        for run in runs_in(then, "waiting", *UNFINISHED, "done"):
            assert resolver("resume", run)["stage"] == "done"
        assert cut_to(resolver("changes"), then["finished"]) == then["finished"]

    @pytest.mark.parametrize("adopt", [False, True])
    def test_a_waiting_runs_words_are_sent_only_if_adopted(self, then, resolver, adopt):
        waiting = [c for c in then["traces"] if c["stage"] == "awaiting_approval"]
        for case in waiting:
            run, stored = case["run_id"], case["proposal"].get("message")
            own = ["--message", stored] if adopt and stored else []
            resolver("approve", run, "--by", "me", *own)
            sent = [m["text"] for m in resolver("outbox") if m["run_id"] == run]
            assert (sent == [stored]) == bool(own)
            has_ours = stored and case["proposal"]["action"] != "reply"
            assert len(sent) == bool(own or has_ours)

    def test_a_stored_refund_names_no_item_but_counts(self, then, resolver):
        text = "The photo frame in LK-680392 is broken. Please refund it."
        again = resolver("run", "--customer", "C-11408", "--text", text)["proposal"]
        assert again["action"] == "escalate"
        assert "op-R-0001 paid $18.00" in again["reason"]

    def test_a_reader_opens_the_shop_before_anything_upgrades_it(self, then, resolver):
        shop = importlib.import_module("resolver.systems").World
        with shop("work/shop.db", read_only=True) as world:
            made = [change.operation_id for change in world.changes()]
        assert made == [change["operation_id"] for change in then["changes"]]

    def test_a_waiting_run_can_be_rejected(self, then, resolver):
        for run in runs_in(then, "waiting"):
            assert resolver("reject", run, "--by", "me")["stage"] == "rejected"
        assert len(resolver("changes")) == len(then["changes"])

    def test_a_rejected_or_blocked_run_is_never_paid(self, then, resolver):
        date_the_decisions(hours_ago=1)
        for run in runs_in(then, "rejected", "blocked", "done"):
            resolver("approve", run, "--by", "me", status=2)
        for run in runs_in(then, "rejected"):
            resolver("resume", run, status=2)
        for run in runs_in(then, "blocked"):
            resolver("resume", run, status=1)
        assert len(resolver("changes")) == len(then["changes"])

    def test_an_old_approval_expires_unless_its_write_was_made(self, then, resolver):
        date_the_decisions(hours_ago=48)
        for run in runs_in(then, "approved", "before_write"):
            assert resolver("resume", run, status=1)["stage"] == "blocked"
        for run in runs_in(then, "after_write"):
            assert resolver("resume", run)["stage"] == "done"
        assert len(resolver("changes")) == len(then["changes"])

    def test_an_amount_that_was_edited_after_approval_is_not_paid(self, then, resolver):
        date_the_decisions(hours_ago=1)
        refunds = [c for c in then["traces"] if c["proposal"]["action"] == "refund"]
        run = next(c["run_id"] for c in refunds if c["stage"] == "approved")
        edit = "json_set(body, '$.proposal.amount_cents', 100)"
        with closing(sqlite3.connect("work/workflow.db", isolation_level=None)) as db:
            db.execute(f"UPDATE cases SET body = {edit} WHERE run_id = ?", [run])
        assert resolver("resume", run, status=1)["stage"] == "blocked"
        assert len(resolver("changes")) == len(then["changes"])


@pytest.mark.parametrize("opened", ["snapshots/start", LAST])
@pytest.mark.parametrize("release", RELEASES)
def test_a_ticket_file_opens_whole(release, resolver, tmp_path):
    file = unpack(release, "formats", tmp_path / "kept") / "tickets.toml"
    wanted = tomllib.loads(file.read_text(encoding="utf-8"))["tickets"]
    assert cut_to(resolver("tickets", "--tickets", str(file)), wanted) == wanted
