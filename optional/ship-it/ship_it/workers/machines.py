"""Shares the turns among machines, on the DBOS queue of the frameworks lab."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dbos import DBOS, SetWorkflowID

from ports.queue import QUEUE, connected
from ship_it.workers.turn import Worker


@contextmanager
def on_dbos(worker: Worker) -> Iterator[Callable[[str, str], object]]:
    # It needs no steps: a turn reads where its run stands, so all of it can run again.
    @DBOS.workflow(name="turn")
    def turn(name: str, run_id: str) -> None:
        worker.take_turn(name, run_id)

    def start(name: str, run_id: str) -> None:
        with SetWorkflowID(name):
            DBOS.enqueue_workflow(QUEUE, turn, name, run_id)

    with connected(worker.store.settings.machine):
        try:
            yield start
        finally:  # By default DBOS does not wait for the turns that have begun.
            seconds = round(worker.longest_step())
            DBOS.destroy(workflow_completion_timeout_sec=seconds)
