"""Runs the project at a step, so that the site shows only what really happened."""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

from labs.curriculum.course import PACKAGE, Course
from labs.curriculum.steps import Files, files_at, write_files
from labs.errors import LabsError
from labs.runtime.envs import cache_folder
from labs.scratch.home import python_for, scratch_home

Event = dict[str, Any]
KILLED = 137  # the status of a process that `--crash-at` ends


def probe(
    course: Course,
    step: str,
    script: str,
    commands: list[list[str]],
    more: Files | None = None,
) -> list[Event]:
    """Run a script of probes/ once for each list of arguments, in one new project.

    The project's output repeats exactly, so the events are kept until a file changes.
    """
    files = files_at(course, step) | (more or {})
    files["probe.py"] = (PACKAGE / "site/probes" / script).read_bytes()
    key = hashlib.sha256(repr((files, commands)).encode()).hexdigest()[:24]
    kept = cache_folder() / "site-runs-v1" / f"{key}.jsonl"
    if not kept.exists():
        with scratch_home(course) as box:
            folder = box.home / course.project.name
            write_files(folder, files)
            python = python_for(folder)
            for words in commands:
                done = box.run([str(python), "probe.py", *words], folder, python)
                if done.status != (KILLED if "--crash-at" in " ".join(words) else 0):
                    raise LabsError(
                        f"The site runs `{'; '.join(words)}` with {script} at "
                        f"{step}, but it ended with status {done.status}:\n"
                        + "".join(f"  {line}\n" for line in done.output.splitlines())
                        + f"Run `python3 scripts/verify_snapshots.py {step}`."
                    )
            kept.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=kept.parent, delete=False) as whole:
                whole.write((folder / "events.jsonl").read_bytes())
            Path(whole.name).replace(kept)
    return [json.loads(line) for line in kept.read_bytes().splitlines()]


def record(
    course: Course, step: str, commands: list[str], files: Files | None = None
) -> list[Event]:
    """The trace and the output of each command. They share a process until it dies."""
    processes: list[list[str]] = [[]]
    for command in commands:
        processes[-1].append(command)
        processes += [[]] if "--crash-at" in command else []
    return probe(course, step, "record_runs.py", list(filter(None, processes)), files)


def json_of(course: Course, step: str, command: str) -> Any:
    """What a command of `python -m resolver` prints with --json."""
    return json.loads(record(course, step, [f"{command} --json"])[0]["output"])
