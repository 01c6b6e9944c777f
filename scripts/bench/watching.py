"""The wait from a save to its verdict, under `labs check --watch`."""

import signal
import subprocess
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench.commands import learners_variables, timed
from bench.pairs import CHECKED, new_project
from bench.report import Pair
from bench.turns import take_turns
from labs.curriculum.course import Course
from labs.curriculum.manifest import Exercise
from labs.errors import LabsError

TYPING = 3.0  # seconds between a verdict and the next save, on both sides


def watch(course: Course, scratch: Path) -> Sequence[Pair]:
    """Against pytest on the same files, started at the moment of the save."""
    return [_pair(course.exercise(f"{each}-build"), scratch, each) for each in CHECKED]


def _pair(build: Exercise, scratch: Path, lesson: str) -> Pair:
    folder, python = new_project(scratch, lesson)
    (scratch / "unwatched").mkdir(exist_ok=True)
    twin, its_python = new_project(scratch / "unwatched", lesson)

    def save(project: Path) -> None:
        time.sleep(TYPING)
        with (project / build.answer_paths[0]).open("a", encoding="utf-8") as file:
            file.write("# An edit.\n")

    def bare() -> float:
        save(twin)
        return timed([its_python, "-m", "pytest", *build.check_paths], twin)

    def watched(watcher: subprocess.Popen[str]) -> float:
        save(folder)
        return _verdict(watcher)

    with subprocess.Popen(
        [python.with_name("labs"), "check", build.id, "--watch"],
        cwd=folder,
        env=learners_variables(),
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as watcher:
        try:
            _verdict(watcher)
            ours, theirs = take_turns(11, partial(watched, watcher), bare)
        finally:
            watcher.send_signal(signal.SIGINT)
    work = f"From save to verdict, `labs check {build.id} --watch`"
    return Pair(work, "pytest on that check", 0.5, ours, theirs)


def _verdict(watcher: subprocess.Popen[str]) -> float:
    """The seconds until the next verdict, which must be a pass."""
    began = time.perf_counter()
    for line in watcher.stdout or ():
        if line.startswith("PASS"):
            return time.perf_counter() - began
        if line.startswith("FAIL"):
            break
    raise LabsError("`labs check --watch` did not pass a solved Build.")
