"""The frameworks lab with real worker processes and a real PostgreSQL server."""

import json
import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from postgres_server import LAB, free_port, running_server

from labs.runtime.envs import cached_python

pytestmark = pytest.mark.postgres

PROBE = Path(__file__).resolve().parent / "frameworks_lab" / "probe.py"
RACE = PROBE.with_name("race.py")
AGAIN = """
[[tickets]]
id = "AGAIN"
customer_id = "C-53739"
text = "The milk jug in LK-649558 came cracked. Please refund it."
"""


class Terminal:
    def __init__(self, url, folder):
        self.python, self.folder = cached_python(LAB / "requirements.txt"), folder
        self.env = os.environ | {
            "LARKFIELD_URL": url,
            "RESOLUTION_WORKFLOW": str(LAB.parents[1] / "snapshots" / "end-of-m05"),
            "PYTHONPATH": str(LAB),
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    def start(self, script, *arguments):
        return subprocess.Popen(
            [self.python, LAB / script, *arguments],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def finish(self, process, status=0):
        try:
            output, _ = process.communicate(timeout=300)
        finally:
            process.kill()
        assert process.returncode == status, output
        return output

    def run(self, *words, status=0):
        return self.finish(self.start(*words), status)

    def probe(self, what):
        return json.loads(self.run(PROBE, what))

    def unpack(self, name, release="1.0"):
        """Put in place what frameworks_lab/leave_work.py made with the release."""
        with tarfile.open(PROBE.with_name(f"release-{release}.tar.xz")) as archive:
            for entry in archive:
                if entry.name.startswith(f"{name}/"):
                    file = self.folder / entry.name.removeprefix(f"{name}/")
                    file.parent.mkdir(exist_ok=True)
                    file.write_bytes(archive.extractfile(entry).read())

    def work(self, *names):
        for worker in [self.start("on_queue.py", "work", name) for name in names]:
            self.finish(worker)


@pytest.fixture
def terminal(tmp_path):
    with running_server() as url:
        yield Terminal(url, tmp_path)


def test_the_server_holds_the_same_shop_and_a_lying_tool_cannot_write(terminal):
    on_sqlite, on_postgres = terminal.probe("reads")
    assert len(on_sqlite) > 300
    assert on_postgres == on_sqlite
    output = terminal.run("lying_tool.py")
    assert "permission denied" in output
    assert "New changes: 0" in output


def test_three_workers_and_a_kill_make_every_approved_change_once(terminal):
    terminal.probe("seed")
    terminal.run("on_queue.py", "submit", "--all", "--tickets", "tickets.toml")
    terminal.work("w1", "w2", "w3")
    proposed = terminal.probe("state")
    assert proposed["changes"] == []
    assert len(proposed["stages"]) == 200
    terminal.run("on_queue.py", "approve", "--all", "--by", "lead")

    doomed = terminal.start("on_queue.py", "work", "w1", "--crash-at", "after_write")
    terminal.work("w2", "w3")
    terminal.finish(doomed, status=137)
    killed = terminal.probe("state")
    stranded = [pair for pair in killed["pending"] if pair[0].startswith("write-")]
    assert {worker for _, worker in stranded} == {"w1"}, "Only w1 may resume these."
    written = [name.replace("write-", "op-") for name, _ in stranded]
    assert any(killed["actors"].get(name) == "w1" for name in written)

    terminal.work("w1")
    end = terminal.probe("state")
    assert end["stages"] == dict.fromkeys(proposed["stages"], "done")
    assert sorted(end["changes"]) == sorted(end["approved"].values())
    assert sum(change[1] == "refund" for change in end["changes"]) > 116
    assert sorted(end["sent"]) == sorted(map(list, end["messages"].items()))
    assert set(end["actors"].values()) == {"w1", "w2", "w3"}
    assert [path.name for path in terminal.folder.iterdir()] == ["tickets.toml"]


def test_two_processes_that_refund_one_order_at_the_same_moment_pay_once(terminal):
    found = json.loads(terminal.run(RACE))
    assert found["charged twice"] == [[69_00, ["blocked", "done"], 1]] * 10
    assert found["one item"] == [[18_00, ["blocked", "done"], 1]] * 10
    assert len(found["cap"]) == 10
    for cents, stages, messages in found["cap"]:
        assert cents in (114_00, 93_00)
        assert (stages, messages) == (["blocked", "done"], 1)


def test_the_same_race_pays_twice_if_the_check_is_outside_the_transaction(terminal):
    found = json.loads(terminal.run(RACE, "faulty"))
    assert found["charged twice"] == [[138_00, ["done", "done"], 2]] * 10
    assert found["cap"] == [[207_00, ["done", "done"], 2]] * 10
    # The shop still counts the items in its transaction, and only one was bought.
    assert found["one item"] == [[18_00, ["blocked", "done"], 1]] * 10


def test_resume_never_writes_a_blocked_case_but_finds_its_late_write(terminal):
    terminal.probe("old_approval")
    terminal.work("w1")
    assert "resume T-90207" in terminal.run("on_queue.py", "status")
    for landed in (False, True):
        if landed:
            terminal.probe("late_write")
        terminal.run("on_queue.py", "resume", "T-90207")
        terminal.work("w1")
        state = terminal.probe("state")
        assert state["stages"] == {"T-90207": "done" if landed else "blocked"}
        assert len(state["changes"]) == len(state["sent"]) == landed


@pytest.mark.parametrize("database", ["postgres", "queue"])
def test_a_queue_that_the_release_left_is_finished(database, terminal):
    terminal.unpack(database)
    if database == "postgres":
        terminal.probe("restore")
    else:
        terminal.env["LARKFIELD_URL"] = ""
    assert "Paid $49.00, refunded $0.00" in terminal.run("on_queue.py", "status")
    terminal.run("on_queue.py", "approve", "T-90103", "--by", "lead")
    terminal.work("w1")
    end = terminal.probe("state")
    tickets = ["T-90103", "T-90207", "T-90302", "T-90901"]
    assert end["stages"] == dict.fromkeys(tickets, "done")
    assert sorted(change[0] for change in end["changes"]) == [
        f"op-{t}" for t in tickets
    ]
    assert end["settled"]["C-11408 T-90207"] == "op-T-90207"
    assert end["settled"]["C-45255 T-90901"] == "op-T-90901"
    if database == "postgres":
        assert len(end["settled"]) == 4, "T-90302 was done before the table existed."
    assert end["sent"] == [], "Nobody approved a message for these."


def test_a_shop_that_knew_no_items_is_upgraded_and_its_refunds_count(terminal):
    terminal.unpack("postgres", "1.1")
    terminal.probe("restore")
    terminal.run("on_queue.py", "approve", "T-90103", "--by", "lead")
    (terminal.folder / "again.toml").write_text(AGAIN, encoding="utf-8")
    terminal.run("on_queue.py", "submit", "--all", "--tickets", "again.toml")
    terminal.work("w1")
    end = terminal.probe("state")
    tickets = ["T-90103", "T-90207", "T-90302", "T-90901"]
    assert end["items"] == {f"op-{ticket}": {} for ticket in tickets}
    sent = dict(end["sent"])
    assert sorted(sent) == tickets
    # The first was approved with a model's words. The second still waited with some.
    assert sent["T-90207"].startswith("We are sorry. We have refunded $18.00")
    assert sent["T-90103"].endswith("refunded $49.00 for order LK-640436.")
    assert "person" in end["messages"]["AGAIN"]
    readable = terminal.probe("reader_sees")
    assert "refunded_items" in readable and "outbox" not in readable


def test_graph_checkpoints_that_the_release_left_are_finished(tmp_path):
    terminal = Terminal("", tmp_path)
    terminal.unpack("graph")
    shown = terminal.run("on_graph.py", "show", "T-90103")
    assert "Paid $49.00, refunded $0.00" in shown
    commands = {
        "T-90103": "approve",  # It was waiting.
        "T-90301": "approve",  # A malformed answer had wedged it.
        "T-90207": "resume",  # It was killed after its write.
        "T-90901": "resume",  # Its write had timed out.
        "T-90302": "resume",  # It was done.
    }
    for ticket, command in commands.items():
        output = terminal.run("on_graph.py", command, ticket, "--by", "lead")
        assert f"done (op-{ticket})" in output
    assert terminal.run("on_graph.py", "changes").count("op-T-") == 5


def test_a_stopped_server_is_named_without_a_traceback(tmp_path):
    terminal = Terminal(f"postgresql://shop@127.0.0.1:{free_port()}/postgres", tmp_path)
    output = terminal.run("on_queue.py", "status", status=2)
    assert "Is it started?" in output
    assert "Traceback" not in output
