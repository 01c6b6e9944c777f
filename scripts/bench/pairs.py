"""Each piece of work beside the simplest other way to do it."""

import json
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench.commands import BASE_PYTHON, LABS, Command, run, timed
from bench.report import Pair
from bench.turns import seconds, take_turns
from labs.curriculum.course import PROJECT, Course
from labs.runtime.envs import SCRIPTS, cached_python, venv_python

LAST = "end-of-m05"
FIRST_RUN = ["-m", "resolver", "run", "T-90103"]
AGENT = ["--design", "agent"]  # It takes more steps than the default design.
ONE_MODEL = "import sqlite3, pydantic\nclass Order(pydantic.BaseModel): id: str"
CHECKED = ["m01-l1", "m05-l4"]  # the first lesson and the last


def new_project(scratch: Path, step: str = LAST) -> tuple[Path, Path]:
    """A project from `labs new`, and its own Python."""
    folder = scratch / step / PROJECT
    run([*LABS, "new", folder, "--at", step], scratch)
    return folder, venv_python(folder / ".venv")


def new(course: Course, scratch: Path) -> Sequence[Pair]:
    """`labs new`, against the steps in snapshots/README.md and a first run."""
    folder = scratch / PROJECT
    python = venv_python(folder / ".venv")

    def by_hand() -> None:
        no_caches = shutil.ignore_patterns("__pycache__", ".*_cache", ".venv", "work")
        shutil.copytree(course.project.source, folder, ignore=no_caches)
        run([BASE_PYTHON, "-m", "venv", ".venv"], folder)
        run([python, "-m", "pip", "install", "-r", "requirements.txt"], folder)
        run([python, "-m", "pytest"], folder)
        run([python, *FIRST_RUN], folder)

    def afresh(with_tool: bool) -> float:
        shutil.rmtree(folder, ignore_errors=True)
        return timed([*LABS, "new", folder], scratch) if with_tool else seconds(by_hand)

    samples = take_turns(3, partial(afresh, True), partial(afresh, False))
    against = "Copy, `venv`, `pip install`, tests and first run"
    return [Pair("`labs new`", against, 0.2, samples[0], samples[1])]


def first_ticket(course: Course, scratch: Path) -> Sequence[Pair]:
    """One ticket, against the least that any such program must load."""
    folder, python = new_project(scratch)
    ours, theirs = _by_turns(
        11, folder, [python, *FIRST_RUN, *AGENT], [python, "-c", ONE_MODEL]
    )
    against = "Import `sqlite3`, define one Pydantic model"
    return [Pair("`resolver run T-90103`", against, 2, ours, theirs)]


def check(course: Course, scratch: Path) -> Sequence[Pair]:
    """`labs check` on a solved Build, against pytest on the same files."""
    rows = []
    for lesson in CHECKED:
        folder, python = new_project(scratch, lesson)
        build = course.exercise(f"{lesson}-build")
        labs: Command = [python.with_name("labs"), "check", build.id]
        bare: Command = [python, "-m", "pytest", *build.check_paths]
        ours, theirs = _by_turns(7, folder, labs, bare)
        work = f"`labs check {build.id}`"
        rows.append(Pair(work, "pytest on that check", 1.5, ours, theirs))
    return rows


def mcp(course: Course, scratch: Path) -> Sequence[Pair]:
    """A call through the guarded host and through its proxy, against the SDK's."""
    samples = _in_lab(course, "guarded-host", "bench.in_host", scratch)
    ours, bare, unchecked, proxied = samples
    work, against = "A guarded MCP call", "The SDK's bare call"
    return [
        Pair(work, against, 1.25, ours, bare),
        Pair(work, f"{against}, with its result check off", 1.25, ours, unchecked),
        Pair("A proxied MCP call", against, 1.75, proxied, bare),
    ]


def ready(course: Course, scratch: Path) -> Sequence[Pair]:
    """Five servers that wait as they start, behind the proxy, against the slowest."""
    five, slowest = _in_lab(course, "guarded-host", "bench.in_host ready", scratch)
    work = "Five servers ready behind the proxy"
    return [Pair(work, "The slowest alone", 1.5, five, slowest)]


def proxy(course: Course, scratch: Path) -> Sequence[Pair]:
    """The proxy's memory must not grow with the number of calls."""
    early, late = _in_lab(course, "guarded-host", "bench.in_host memory", scratch)
    work = "The proxy's memory after 10,000 more calls"
    return [Pair(work, "After 1,000 calls", 1.05, late, early, "MB")]


def _by_turns(rounds: int, folder: Path, *commands: Command) -> list[list[float]]:
    return take_turns(rounds, *(partial(timed, each, folder) for each in commands))


def _in_lab(course: Course, lab: str, module: str, scratch: Path) -> list[list[float]]:
    """Run a module on a copy of a lab, with the lab's packages. It prints samples."""
    for source, name in [(f"snapshots/{LAST}", PROJECT), (f"optional/{lab}", lab)]:
        no_venv = shutil.ignore_patterns(".venv")
        shutil.copytree(course.root / source, scratch / name, ignore=no_venv)
    python = cached_python(scratch / lab / "requirements.txt")
    path = f"{SCRIPTS}:{scratch / PROJECT}"
    output = run([python, "-m", *module.split()], scratch / lab, PYTHONPATH=path)
    samples: list[list[float]] = json.loads(output)
    return samples
