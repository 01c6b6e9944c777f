"""Makes one call to the answer, here or in another process, and notes what it did."""

import gc
import importlib
import os
import pickle
import sqlite3
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from exercises import ferry_steps as steps
from exercises.ferry_company import Company
from exercises.ferry_model import MockModel
from exercises.ferry_rota import Rota
from resolver.agentic import Request

ANSWER = "exercises.capstone"
# Past these, a call would never end, so it is stopped.
MAX_TIMES = {"ask": 31, "book": 50, "tell": 50}
MAX_READS = 2000
TICK = 0.01  # Seconds. The other process ticks while it is in a call.


class Killed(BaseException):
    """Ends a call at once. `except Exception` does not catch it."""


@dataclass
class Outcome:
    """What one call did."""

    returned: str | None = None
    error: str = ""  # Any but a TimeoutError.
    killed: bool = False
    endless: bool = False
    kept_waiting: bool = False  # By a lock that another call held.
    moments: list[str] = field(default_factory=list)
    timeouts: list[str] = field(default_factory=list)
    sent: list[Request] = field(default_factory=list)  # To the model.


class TroubledRota(Rota):
    """The rota as one call meets it. `happen` plays what others do meanwhile."""

    def __init__(
        self, db: sqlite3.Connection, now: datetime, call: steps.Call, happen: Any
    ) -> None:
        self._db, self._now = db, now
        self.troubles, self.happen, self.outcome = call.troubles, happen, Outcome()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._db:  # One open connection is much quicker than a new one each time.
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def reach(self, moment: str, write: partial[None] | None = None) -> list[object]:
        """Play the troubles of this moment, and return them."""
        outcome = self.outcome
        if outcome.killed:
            raise Killed
        outcome.moments.append(moment)
        nth = outcome.moments.count(moment)
        due = [t.what for t in self.troubles if t.at == moment and t.nth in (0, nth)]
        outcome.endless = nth >= MAX_TIMES.get(moment, MAX_READS)
        if steps.POWER_CUT in due:
            os._exit(137)
        if steps.KILLED in due or outcome.endless:
            outcome.killed = True
            raise Killed
        for what in due:
            if what not in (steps.LOST, steps.NO_REPLY):
                self.happen(what, write)
        return due

    def now(self):
        self.reach("now")
        return super().now()

    def person(self, person_id):
        self.reach("person")
        return super().person(person_id)

    def calendar(self, crew):
        self.reach("calendar")
        return super().calendar(crew)

    def book(self, person_id, first, last, reference="", if_version=None):
        write = partial(super().book, person_id, first, last, reference)
        self.send("book", partial(write, if_version=if_version), "booked")

    def tell(self, person_id, text, key=None):
        self.send("tell", partial(super().tell, person_id, text, key), "told")

    def send(self, name: str, write: partial[None], afterwards: str) -> None:
        due = self.reach(name, write)
        if steps.LOST not in due and steps.SLOW not in due:
            write()
            self.reach(afterwards)
        if {steps.LOST, steps.SLOW, steps.NO_REPLY}.intersection(due):
            self.outcome.timeouts.append(name)
            raise TimeoutError("The rota did not answer.")


def open_rota(place: Path) -> sqlite3.Connection:
    db = sqlite3.connect(place / "rota.db", timeout=30, check_same_thread=False)
    db.execute("PRAGMA journal_mode = MEMORY")
    return db


def function(name: str) -> Callable[..., object]:
    found = getattr(importlib.import_module(ANSWER), name, None)
    assert found, f"exercises/capstone.py has no function {name} yet."
    return found


def make_call(
    call: steps.Call,
    place: Path,
    db: sqlite3.Connection,
    now: datetime,
    company: Company,
    happen: Any = None,
) -> Outcome:
    rota = TroubledRota(db, now, call, happen)
    outcome = rota.outcome
    match call:
        case steps.Arrives(request, days, way):
            model = MockModel(company, days, way)
            model.when_asked, outcome.sent = partial(rota.reach, "ask"), model.requests
            run = partial(function("propose"), request, model)
        case steps.Decides(request_id, approved, by):
            run = partial(function("decide"), request_id, approved, by)
        case steps.Resumes(request_id):
            run = partial(function("resume"), request_id)
    try:
        returned = run(rota, place / "desk")
        outcome.returned = None if returned is None else str(returned)
    except (TimeoutError, Killed):
        pass
    except (NameError, ImportError):
        raise  # A typing slip is best shown as Python shows it.
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f.lineno for f in frames if Path(f.filename).name == "capstone.py"]
        line = f" at line {own[-1]}" if own else ""
        outcome.error = f"{type(error).__name__}{line}: {str(error)[:120]}"
    if outcome.killed:  # What the answer held in memory is gone.
        importlib.reload(sys.modules[ANSWER])
        gc.collect(1)
    return outcome


@contextmanager
def in_a_hurry() -> Iterator[None]:
    """Wait neither for the disk nor between tries. Both would add minutes."""

    def connect(*values, real=sqlite3.connect, **named):
        db = real(*values, **named)
        with suppress(sqlite3.OperationalError):  # It is inside a transaction already.
            db.execute("PRAGMA synchronous = OFF")
        return db

    def sleep(seconds, real=time.sleep):
        real(min(seconds, 0.005))

    with (
        patch("sqlite3.connect", connect),
        patch("os.fsync", lambda file: None),
        patch("time.sleep", sleep),
    ):
        yield


class OtherProcess:
    """A second Python, which makes the calls that it is sent, one at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._reader = ThreadPoolExecutor(1)
        self._ticks = 0
        self.patience = 300  # Ticks, after which a call must be waiting for a lock.

    def start(self, *values: object) -> Future[Outcome]:
        """Begin a call. The values are those that `serve` reads."""
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-c", f"from {__name__} import serve; serve()"],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            pickle.load(self._process.stdout)  # It says when it is ready.
        pickle.dump(values, self._process.stdin)
        self._process.stdin.flush()
        return self._reader.submit(self._read)

    def is_kept_waiting(self, call: Future[Outcome]) -> bool:
        """Wait for the call to end, unless a lock holds it up.

        A clock would run on while a busy computer pauses the process. Its ticks do not.
        """
        enough = self._ticks + self.patience
        while not wait([call], TICK).done:
            if self._ticks >= enough:
                # This answer uses locks, so it will wait next time too.
                self.patience = max(self.patience // 4, 5)
                return True
        return False

    def _read(self) -> Outcome:
        try:
            while (reply := pickle.load(self._process.stdout)) == "tick":
                self._ticks += 1
            return reply
        except EOFError:  # The power was cut, at a write.
            self.close()
            return Outcome(killed=True, moments=["book"])

    def close(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
            self._process = None


@contextmanager
def ticking(send: Callable[[object], None]) -> Iterator[None]:
    def tick() -> None:
        while not ended.wait(TICK):
            send("tick")

    ended, ticker = threading.Event(), threading.Thread(target=tick)
    ticker.start()
    try:
        yield
    finally:
        ended.set()
        ticker.join()


def serve() -> None:
    def send(reply: object) -> None:
        replies.write(pickle.dumps(reply))
        replies.flush()

    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # The answer may print.
    with in_a_hurry(), suppress(EOFError):
        importlib.import_module(ANSWER)
        send("ready")
        while True:
            call, place, now, company = pickle.load(sys.stdin.buffer)
            with closing(open_rota(place)) as db, ticking(send):
                outcome = make_call(call, place, db, now, company)
            send(outcome)
