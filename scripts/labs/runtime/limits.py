"""Stop a process that takes too much time or memory, or writes too much."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from labs.runtime.processes import family_of

MB, PAUSE = 1_000_000, 0.2
# Ctrl+C reaches only the main thread. It sets this, and each wait here ends too.
INTERRUPTED = threading.Event()


class Limits(NamedTuple):
    """In MB. They are looked at each second or sooner, so they stop only accidents."""

    memory: int = 1000  # of the process and its descendants together
    output: int = 200  # what they print, and what they write in their folders


class OverLimitError(Exception):
    """Its message says which limit."""


def ends_in_limits(
    root: int,
    ends_within: Callable[[float], bool],
    seconds: float | None,
    limits: Limits,
    folders: Sequence[Path],
) -> bool:
    """Whether a process ends in time. Past another limit, raise OverLimitError."""
    import psutil  # Only grading pays for this import.

    began, most = time.monotonic(), _size(folders) + limits.output * MB
    family, size, turns = [root], 0, count(1)
    while not ends_within(PAUSE):
        if INTERRUPTED.is_set():
            raise KeyboardInterrupt
        if next(turns) % 5 == 0:  # These two are slow to find.
            family, size = family_of(root), _size(folders)
        memory = 0
        for pid in family:
            with suppress(psutil.Error):
                memory += psutil.Process(pid).memory_info().rss
        if memory > limits.memory * MB:
            raise OverLimitError(f"Stopped: it used over {limits.memory} MB of memory.")
        if size > most:
            raise OverLimitError(
                f"Stopped: it printed or wrote over {limits.output} MB."
            )
        if seconds is not None and time.monotonic() - began > seconds:
            return False
    return True


def _size(folders: Sequence[Path]) -> int:
    total = 0
    for parent, _, names in (each for folder in folders for each in os.walk(folder)):
        for name in names:
            with suppress(OSError):
                total += os.lstat(f"{parent}/{name}").st_size
    return total
