"""Run a command as a learner would, and find its time and its peak memory."""

import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

from labs.checks.pytest_process import NOT_INHERITED
from labs.errors import LabsError
from labs.runtime.envs import SCRIPTS
from labs.runtime.processes import family_of

Command = list[str | Path]
BASE_PYTHON: str = getattr(sys, "_base_executable", sys.executable)
LABS: Command = [BASE_PYTHON, SCRIPTS / "run.py"]  # as a project's `labs` starts it
# Such as PYTHONDONTWRITEBYTECODE, which would make Python compile at every start.
NOT_A_LEARNERS = (*NOT_INHERITED, "LABS_CACHED_ENVS", "RESOLUTION_WORKFLOW")
SAMPLE_SECONDS = 0.02


class Cost(NamedTuple):
    """What one command took."""

    seconds: float
    megabytes: float


def learners_variables() -> dict[str, str]:
    """This process's variables, without those that a learner would not have."""
    return {k: v for k, v in os.environ.items() if not k.startswith(NOT_A_LEARNERS)}


def run(command: Command, folder: Path, **variables: str) -> str:
    """Return a command's output. One that fails must never count as a quick one."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=learners_variables() | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        said = (done.stdout + done.stderr).splitlines()[-12:]
        what = f"{shlex.join(map(str, command))} exited with {done.returncode}:"
        raise LabsError("\n  ".join([what, *said]))
    return done.stdout


def timed(command: Command, folder: Path) -> float:
    """The seconds from a command's start to its end."""
    began = time.perf_counter()
    run(command, folder)
    return time.perf_counter() - began


def watched(command: Command, folder: Path) -> Cost:
    """Its time, and the most memory that its processes needed together."""
    ended = Event()
    with ThreadPoolExecutor(1) as pool:
        peak, began = pool.submit(_watch, ended), time.perf_counter()
        try:
            run(command, folder)
        finally:
            ended.set()
        return Cost(time.perf_counter() - began, peak.result())


def _watch(ended: Event) -> float:
    peak, before = 0.0, set[int]()
    while not ended.wait(SAMPLE_SECONDS):
        now = set(family_of(os.getpid())[1:])
        # A process that is just starting still shows its parent's memory as its own.
        peak, before = max(peak, sum(map(_peak_megabytes, now & before))), now
    return peak


def _peak_megabytes(pid: int) -> float:
    with suppress(OSError):  # It has just ended.
        status = Path(f"/proc/{pid}/status").read_bytes()
        if found := re.search(rb"VmHWM:\s*(\d+) kB", status):
            return int(found[1]) * 1024 / 1e6
    return 0
