"""The two targets that have no baseline: the tests' time, and peak memory."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median

from bench.commands import LABS, Command, timed, watched
from bench.pairs import LAST, new_project
from bench.report import Limit, amount
from bench.turns import take_turns
from labs.curriculum.course import PROJECT, Course
from labs.runtime.envs import venv_python

MOST_MEGABYTES = 150
# Each list is a session, in order. The first starts at lesson 5.2.
WITHOUT_MCP = [
    "labs status",
    "labs list",
    "labs start m05-l3 --yes",
    "labs start m05-l4 --yes",
    "labs hint m05-l4-build",
    "labs diff",
    "labs solution m05-l4-build --yes",
    "labs check m05-l4-build",
    "labs reset --yes",
    "labs undo --yes",
    "labs doctor",
    "labs update",
    "labs handin --name learner",
    "python -m pytest",
    "python -m resolver tickets",
    "python -m resolver show T-90103",
    "python -m resolver tools",
    "python -m resolver call get_order order_id=LK-640436 --customer C-50533",
    "python -m resolver run T-90103",
    "python -m resolver approve R-0001 --by lead",
    "python -m resolver resume R-0001",
    "python -m resolver run T-90601 --design team",
    "python -m resolver reject R-0002 --by lead",
    "python -m resolver trace R-0001",
    "python -m resolver runs",
    "python -m resolver changes",
    "python -m resolver memory C-50533",
    "python -m resolver cost T-90302",
    "python -m resolver eval",
    "python -m resolver compare",
    "python -m resolver attack",
]
WITH_MCP = [
    "python client.py",
    "labs solution lying-hint --yes",
    "labs check lying-hint",
]


def tests(course: Course, scratch: Path) -> Sequence[Limit]:
    """The last snapshot's own tests."""
    folder, python = new_project(scratch)
    (samples,) = take_turns(5, partial(timed, [python, "-m", "pytest"], folder))
    return [Limit(f"The tests of {LAST}", 5, median(samples), "s")]


def memory(course: Course, scratch: Path) -> Sequence[Limit]:
    """The hungriest command in the project, and in the MCP example of lesson 5.3."""
    project = scratch / PROJECT
    new = watched([*LABS, "new", project, "--at", "m05-l2"], scratch).megabytes
    in_project = {"labs new": new} | _peaks(WITHOUT_MCP, project)
    in_example = _peaks(WITH_MCP, scratch / "mcp-example")
    rows = []
    for place, peaks in [("the project", in_project), ("mcp-example", in_example)]:
        for line, peak in peaks.items():
            print(f"{amount(peak, 'MB'):>8}  {line}", file=sys.stderr)
        most = max(peaks, key=peaks.__getitem__)
        work = f"Most memory of {len(peaks)} commands in {place}: `{most}`"
        rows.append(Limit(work, MOST_MEGABYTES, peaks[most], "MB"))
    return rows


def _peaks(lines: list[str], folder: Path) -> dict[str, float]:
    peaks = {}
    for line in lines:
        program, *words = line.split()
        command: Command = [venv_python(folder / ".venv").with_name(program), *words]
        peaks[line] = watched(command, folder).megabytes
    return peaks
