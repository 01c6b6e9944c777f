"""Runs commands in a project, and adds each one's trace and output to events.jsonl.

The trace is the project's own `Run.steps`, so this file follows no function by name.
"""

import contextlib
import dataclasses
import io
import json
import runpy
import shlex
import sys
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch


def write(**event: object) -> None:
    """Add one event at once, as the next command may kill the process."""
    with Path("events.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps(event, default=dataclasses.asdict), file=file)


def as_data(step: Any) -> dict[str, Any]:
    """A step's fields. A tool's result becomes the text that a model is shown."""
    if result := getattr(step, "result", None):
        return {"call": step.call, "shown": result.for_model(), "ok": result.ok}
    return dict(vars(step))


def record(command: str) -> None:
    """Run a script, or a command of `python -m resolver`."""
    words, runs = shlex.split(command), []
    run_class = import_module("resolver.agentic").Run
    start = run_class.__init__

    def collect(run: Any, *args: Any, **kwargs: Any) -> None:
        start(run, *args, **kwargs)
        runs.append(run)

    if "--crash-at" in words:
        write(command=command, trace=[], output=None)
    with (
        patch.object(run_class, "__init__", collect),
        patch("resolver.display.WIDTH", 10_000),  # The page wraps the lines itself.
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.redirect_stderr(output),
    ):
        if words[0].endswith(".py"):
            runpy.run_path(words[0], run_name="__main__")
        elif import_module("resolver.cli.main").main(words) == 2:
            sys.exit(output.getvalue())  # 1 is a result, such as no proposal.
    # Parallel runs hand their steps to their parent, so one step may be in two runs.
    steps = {id(step): step for run in runs for step in run.steps}
    is_traced = words[0] == "run" or words[0].endswith(".py")  # `eval` makes hundreds.
    trace = list(map(as_data, steps.values())) if is_traced else []
    write(command=command, trace=trace, output=output.getvalue())


if __name__ == "__main__":
    for each in sys.argv[1:]:
        record(each)
