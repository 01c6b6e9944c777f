"""Run pytest on someone else's code, with limits on its memory and its output."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from labs.checks.forks import Server, forked
from labs.checks.pytest_process import REPORTING, with_plugin
from labs.runtime.limits import Limits, ends_in_limits
from labs.runtime.processes import ends_within, started

ENCODING = {"PYTHONIOENCODING": "utf-8"}


def run_limited(
    python: Path,
    folder: Path,
    arguments: Sequence[str],
    env: Mapping[str, str],
    timeout: float | None,
    limits: Limits,
    server: Server | None = None,
) -> int | None:
    """As `run_pytest`, for a folder that stands in its scratch folder."""
    scratch = folder.parent
    env, output = {**env, **with_plugin(scratch), **ENCODING}, scratch / "output"
    # What pytest captures goes to a file with no name, which cannot be measured. And
    # a grade names the rule, so the values in a failed `assert` are not needed.
    words = [*REPORTING, "--capture=no", "--assert=plain", *arguments]
    folders = [scratch, *([Path(env["TMPDIR"])] if "TMPDIR" in env else [])]
    if server:
        cpu = 2 * int(timeout) + 2 if timeout else None  # in case the tool is killed
        with forked(server, folder, words, env, output, cpu) as fork:
            ended = ends_in_limits(fork.pid, fork.ends_within, timeout, limits, folders)
        return fork.status if ended else None
    with (
        output.open("wb") as log,
        started([str(python), "-m", "pytest", *words], folder, env, log) as process,
    ):
        wait = partial(ends_within, process)
        ended = ends_in_limits(process.pid, wait, timeout, limits, folders)
        return process.returncode if ended else None
