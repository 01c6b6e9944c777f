"""Leaves unfinished work behind, for later code to finish. It made release-1.0.tar.xz.

Run it with a release's lab on PYTHONPATH. The archive holds the work/ of `graph` and
of `queue`, and `pg_dump --inserts` of `queue` with LARKFIELD_URL set. The dump is
all that release-1.1.tar.xz holds.
"""

import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime

from dbos import DBOS, SetWorkflowID
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from ports import graph, queue, steps
from ports.state import Context
from resolver.approval import decide
from resolver.storage import open_world

# An approval from this day has not expired on any day that the tests run.
FAR_AHEAD = datetime(2200, 1, 1, tzinfo=UTC)


def run(line):
    status = subprocess.call([sys.executable, "-m", *line.split()])
    assert status == (137 if "--crash-at" in line else 0), line


def silence(change):
    raise TimeoutError


def on_graph():
    for ticket in ("T-90103", "T-90207", "T-90901", "T-90302", "T-90301"):
        run(f"on_graph run {ticket}")
    run("on_graph approve T-90302 --by lead")
    run("on_graph approve T-90207 --by lead --crash-at after_write")
    with open_world() as world, SqliteSaver.from_conn_string("work/graph.db") as saver:
        world.write = silence
        flow, context = graph.build_graph(saver), Context(world, None, FAR_AHEAD)
        with suppress(TimeoutError):
            yes = {"approved": True, "by": "lead"}
            graph.advance(flow, "T-90901", Command(resume=yes), context)
        with suppress(KeyError):  # This answer names nobody, and wedges the ticket.
            graph.advance(flow, "T-90301", Command(resume={"approved": True}), context)


def on_queue():
    run("on_queue submit T-90103 T-90207 T-90901 T-90302")
    run("on_queue work w1")
    run("on_queue approve T-90302 --by lead")
    run("on_queue work w1")
    run("on_queue approve T-90207 --by lead")
    run("on_queue work w1 --crash-at after_write")
    with queue.connected(), SetWorkflowID("write-T-90901"):
        case = queue.case_of(queue.newest_runs()["T-90901"])
        approved = decide(case, True, "lead", FAR_AHEAD)
        DBOS.enqueue_workflow(queue.QUEUE, steps.write, approved.model_dump_json())


if __name__ == "__main__":
    {"graph": on_graph, "queue": on_queue}[sys.argv[1]]()
