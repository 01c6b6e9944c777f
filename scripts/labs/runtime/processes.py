"""Wait for a process, and end it together with everything that it started."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def ends_within(process: subprocess.Popen[bytes], seconds: float | None) -> bool:
    """Wait for a process. `wait` with a timeout polls, and can return 50 ms late."""
    waiter = threading.Thread(target=process.wait, daemon=True)
    waiter.start()
    waiter.join(seconds)
    return not waiter.is_alive()


def stop_tree(process: subprocess.Popen[bytes]) -> None:
    """End a process that was started in a new session, and all its descendants."""
    if sys.platform == "win32":
        if process.poll() is None:
            kill = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(kill, capture_output=True, check=False)
            process.kill()
    else:
        # An MCP client gives its server a new group, so one signal is not enough.
        pids = family_of(process.pid) if process.poll() is None else [process.pid]
        for pid in pids:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
    process.wait()


def family_of(root: int) -> list[int]:
    """A process and all its descendants."""
    children: dict[int, list[int]] = {}
    for pid, parent in _parents():
        children.setdefault(parent, []).append(pid)
    family = [root]
    for pid in family:
        family += children.pop(pid, [])
    return family


def _parents() -> Iterator[tuple[int, int]]:
    """Each process, with its parent. A small Linux has no `ps`, and macOS no /proc."""
    if sys.platform == "linux":
        for stat in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):  # It has just ended.
                fields = (stat / "stat").read_bytes().rpartition(b")")[2].split()
                yield int(stat.name), int(fields[1])
    else:
        listing = ["ps", "-A", "-o", "pid=", "-o", "ppid="]
        words = subprocess.run(listing, capture_output=True, check=False).stdout.split()
        yield from zip(map(int, words[::2]), map(int, words[1::2]), strict=True)
