"""Run all the checks of one folder in as few processes as possible."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from labs.checks.results import CheckResult
from labs.checks.runner import run_tests
from labs.curriculum.steps import requirements_at
from labs.project.workspace import Workspace
from labs.runtime.envs import cached_python

MOST_RUNS = 3
EXITED = "Python stopped before the checks ended."
NOT_RUN = CheckResult(problem="Other checks hung or stopped Python before this one.")
Results = dict[str, CheckResult]  # for each test file


def bare_environment(home: Path) -> dict[str, str]:
    """Variables for learners' code. Only those that Windows needs are inherited."""
    home.mkdir(exist_ok=True)
    places = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"]
    windows = {n: os.environ[n] for n in ("SYSTEMROOT", "COMSPEC") if n in os.environ}
    return dict.fromkeys(places, str(home)) | windows | {"PATH": os.defpath}


@dataclass(frozen=True)
class Runner:
    """Runs the course's checks on a folder, never with the folder's own Python."""

    workspace: Workspace
    project: Path | None
    timeout: float
    env: Mapping[str, str]

    def run(
        self,
        paths: list[str],
        overlay: Mapping[str, bytes],
        give_up_at: Collection[str] = (),
    ) -> Results:
        """One run for all the files. If one hangs or exits, another for the rest."""
        workspace, results = self.workspace, Results()
        course, step = workspace.course, workspace.step
        for _ in range(MOST_RUNS):
            left = [path for path in paths if path not in results]
            if not left:
                break
            whole = run_tests(
                course,
                step,
                workspace.folder,
                left,
                overlay=overlay,
                python=cached_python(requirements_at(course, step)),
                timeout=self.timeout,
                env=self.env,
                project=self.project,
                keep_going=True,
            )
            if whole.last_file is None:  # No file was opened, so all fail alike.
                return results | dict.fromkeys(left, whole)
            results |= whole.files
            if whole.last_file not in whole.files:
                results[whole.last_file] = CheckResult(problem=whole.problem or EXITED)
                if whole.last_file in give_up_at:
                    break
        return results


def combined(results: Results, paths: Iterable[str]) -> CheckResult:
    """The outcome of several files together."""
    parts = [results.get(path, NOT_RUN) for path in paths]
    return CheckResult(
        sum(part.passed for part in parts),
        tuple(failure for part in parts for failure in part.failures),
        next((part.problem for part in parts if part.problem), None),
    )
