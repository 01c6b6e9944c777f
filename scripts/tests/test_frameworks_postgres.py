"""The frameworks lab with real worker processes and a real PostgreSQL server."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from postgres_server import LAB, free_port, running_server

from labs.envs import cached_python

pytestmark = pytest.mark.postgres

PROBE = Path(__file__).resolve().parent / "frameworks_lab" / "probe.py"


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
    assert len(proposed["stages"]) + len(proposed["pending"]) == 200
    # A run may end with no proposal, as the one that polls a parcel does.
    assert len(proposed["stages"]) >= 195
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
    assert sorted(end["changes"], key=str) == sorted(end["approved"], key=str)
    assert sum(change["kind"] == "refund" for change in end["changes"]) > 116
    assert set(end["actors"].values()) == {"w1", "w2", "w3"}
    assert [path.name for path in terminal.folder.iterdir()] == ["tickets.toml"]


def test_a_stopped_server_is_named_without_a_traceback(tmp_path):
    terminal = Terminal(f"postgresql://shop@127.0.0.1:{free_port()}/postgres", tmp_path)
    output = terminal.run("on_queue.py", "status", status=2)
    assert "Is it started?" in output
    assert "Traceback" not in output
