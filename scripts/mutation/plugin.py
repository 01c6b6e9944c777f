"""A pytest plugin that runs the tests once as they are, and then for each mutant.

Each mutant gets a fork of this process, in which all is imported and collected. It
runs only the tests that reach the changed function, and stops at the first failure.
"""

import gc
import json
import os
import signal
import sys
import threading
import time
import tomllib
from collections import defaultdict
from pathlib import Path
from types import FrameType

import pytest
from _pytest.runner import runtestprotocol

from mutation.mutants import Mutant, mutants_of

SETTINGS = tomllib.loads(Path(__file__).with_name("mutation.toml").read_text("utf-8"))
LONGEST_TEST_SECONDS = 20  # Of processor time. It ends an endless loop.
VERDICTS = {0: "survived", 10: "snapshot", 11: "course"}  # By a fork's exit status.

Reach = dict[tuple[str, str], list[pytest.Item]]


def pytest_runtestloop(session: pytest.Session) -> bool:
    if session.testsfailed:
        raise session.Interrupted("The tests could not be collected.")
    reach, wanted = trace(session.items), json.loads(os.environ["MUTATE"])
    gc.freeze()  # A collection in a fork would copy every page of memory.
    if judge(None, session.items) != "survived":
        pytest.exit("A test fails when it is run again, so it would fake a kill.", 1)
    verdicts = {}
    for module, only in SETTINGS["targets"].items():
        path = Path(*module.split(".")).with_suffix(".py").resolve()
        for mutant in mutants_of(path, module, only):
            if mutant.name.startswith(tuple(wanted or [""])):
                # No call shows who reads a constant, so all of the file's tests run.
                items = reach.get((str(path), mutant.owner), reach[str(path), ""])
                verdicts[mutant.name] = judge(mutant, items)
    Path("verdicts.json").write_text(json.dumps(verdicts), encoding="utf-8")
    return True


def trace(items: list[pytest.Item]) -> Reach:
    """The tests that reach each function and each file, quickest first."""
    calls: set[tuple[str, str]] = set()

    def note(frame: FrameType, event: str, argument: object) -> None:
        calls.add((frame.f_code.co_filename, frame.f_code.co_qualname))

    runs = []
    for item in items:
        began = time.process_time()
        calls.clear()
        threading.settrace(note)
        sys.settrace(note)
        passed = passes(item)
        sys.settrace(None)
        threading.settrace(None)
        if not passed:
            pytest.exit(f"{item.nodeid} fails with no mutant. Fix that first.", 1)
        reached = calls | {(file, "") for file, _ in calls}
        runs.append((is_extra(item), time.process_time() - began, item, reached))
    reach: Reach = defaultdict(list)
    for *_, item, reached in sorted(runs, key=lambda run: run[:2]):
        for place in reached:
            reach[place].append(item)
    return reach


def judge(mutant: Mutant | None, items: list[pytest.Item]) -> str:
    """Whose tests kill the mutant. The snapshot's own have the first try."""
    if (child := os.fork()) == 0:
        status = 1
        try:
            if mutant:
                mutant.apply()
            failed = next((item for item in items if not passes(item)), None)
            status = 0 if failed is None else 11 if is_extra(failed) else 10
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return VERDICTS.get(status, "broken")


def passes(item: pytest.Item) -> bool:
    signal.setitimer(signal.ITIMER_PROF, LONGEST_TEST_SECONDS)
    reports = runtestprotocol(item, log=False)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return all(report.passed for report in reports)


def is_extra(item: pytest.Item) -> bool:
    return item.path.name.startswith("check_")
