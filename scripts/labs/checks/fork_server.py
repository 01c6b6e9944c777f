"""Runs on a check's Python: load libraries once, then fork for each line of input.

Only a fork runs the code under test, so no run leaves anything for the next.
"""

import importlib
import json
import os
import resource
import runpy
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

STANDBY = runpy.run_path(str(Path(__file__).with_name("standby.py")))


def be_pytest(
    folder: str, words: list[str], env: dict[str, str], log: str, cpu: int | None
) -> None:
    """The life of one fork."""
    os.setsid()
    if cpu:
        resource.setrlimit(resource.RLIMIT_CPU, (cpu, cpu))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
    os.dup2(1, 2)
    if STANDBY["hides_a_library"](folder):
        os.chdir(folder)
        os.execve(sys.executable, [sys.executable, "-m", "pytest", *words], env)
    # A new Python would take these up from its variables as it started.
    tempfile.tempdir = None
    sys.path.insert(0, env["PYTHONPATH"])
    sys.modules.pop("sitecustomize", None)
    importlib.import_module("sitecustomize")
    STANDBY["be_pytest"](folder, words, env)


def main() -> None:
    """Answer each job with the fork's ID, and then with its status and CPU time."""
    for name in ["pdb", *(plugin.module for plugin in entry_points(group="pytest11"))]:
        importlib.import_module(name)  # pytest loads these in each run.
    STANDBY["warm_up"](Path(sys.argv[1]), sys.argv[2:])
    for line in sys.stdin:
        if (child := os.fork()) == 0:
            status = 3  # pytest's status for an error of its own
            try:
                be_pytest(*json.loads(line))
            except SystemExit as end:
                status = int(end.code or 0)
                sys.stdout.flush()
            finally:
                os._exit(status)
        print(child, flush=True)
        _, status, used = os.wait4(child, 0)
        seconds = used.ru_utime + used.ru_stime
        print(os.waitstatus_to_exitcode(status), seconds, flush=True)


if __name__ == "__main__":
    main()
