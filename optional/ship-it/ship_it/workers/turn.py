"""One turn of one run: take steps until it needs a person, or a step must wait."""

import logging
from dataclasses import dataclass
from queue import Queue

from opentelemetry.trace import Tracer

from ship_it.errors import TryLaterError
from ship_it.safeguards import switch
from ship_it.safeguards.deadline import Helper
from ship_it.safeguards.spans import span
from ship_it.store import runs
from ship_it.store.database import Store
from ship_it.store.entry import Entry, Stage
from ship_it.workers.carry_out import begin, carry_out
from ship_it.workers.deliver import deliver
from ship_it.workers.propose import propose

MAX_WAIT_SECONDS = 10 * 60
log = logging.getLogger("ship_it")


@dataclass(frozen=True)
class Worker:
    store: Store
    helpers: Queue[Helper]
    tracer: Tracer

    def longest_step(self) -> float:
        return self.store.settings.deadline_seconds + 60

    def take_turn(self, name: str, run_id: str) -> None:
        while entry := self.claim(name, run_id):
            try:
                self.step(entry)
            except TryLaterError as error:
                return self.postpone(entry, error)
            except Exception as error:
                log.exception("A turn of %s failed. It will be tried again.", run_id)
                why = f"The service failed with {type(error).__name__}. See its log."
                return self.postpone(entry, TryLaterError(why))

    def claim(self, name: str, run_id: str) -> Entry | None:
        """A turn may run twice, so each step asks the database where the run stands."""
        seconds = self.longest_step()
        with self.store.transaction() as db:
            if switch.stopped_by(db) or not runs.claim(db, run_id, name, seconds):
                return None
            entry = runs.find(db, run_id)
        return entry if entry and entry.needs_worker else None

    def step(self, entry: Entry) -> None:
        if entry.stage is Stage.RECEIVED:
            propose(self.store, entry, self.helpers, self.tracer)
        elif entry.stage is Stage.APPROVED:
            begin(self.store, entry)
        elif entry.stage in (Stage.WRITING, Stage.BLOCKED):
            with span(self.tracer, "carry_out", entry.run_id):
                carry_out(self.store, entry)
        else:
            with span(self.tracer, "deliver", entry.run_id):
                deliver(self.store, entry)

    def postpone(self, entry: Entry, error: TryLaterError) -> None:
        """Wait twice as long after each failure. To be held by a cap is no failure."""
        with self.store.transaction() as db:
            now = runs.find(db, entry.run_id)
            if now and now.stage is entry.stage and now.needs_worker:
                backoff = 2 ** min(now.failures, 10)
                now.delay, now.held_by = str(error).replace("\0", ""), error.held_by
                now.failures = 0 if error.held_by else now.failures + 1
                runs.save(db, now, min(max(backoff, error.wait), MAX_WAIT_SECONDS))
