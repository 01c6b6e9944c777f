"""Run the course's checks on a temporary copy of a learner's folder."""

import os
import shutil
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from labs.checks.forks import Server
from labs.checks.limited import run_limited
from labs.checks.printing import read_prints, watch_prints
from labs.checks.pytest_process import NOT_INHERITED as NOT_INHERITED
from labs.checks.pytest_process import REPORT, Standby, run_pytest, steady
from labs.checks.results import CheckResult, read_report
from labs.curriculum.course import Course
from labs.curriculum.manifest import Exercise
from labs.curriculum.steps import (
    Files,
    check_files,
    files_at,
    requirements_at,
    solution,
    sources_at,
    write_files,
)
from labs.runtime.envs import (
    cached_python,
    has_packages,
    requirements_text,
    venv_python,
)
from labs.runtime.limits import Limits, OverLimitError
from labs.storage.listing import CACHES, is_environment

TIME_LIMIT = 120.0
NOT_CODE = CACHES | {".git", ".labs", ".venv", "node_modules"}
NO_PYTEST = "This Python cannot start pytest. Run `labs doctor` to see why."


def run_check(
    course: Course,
    exercise: Exercise,
    folder: Path,
    *,
    step: str | None = None,
    overlay: Mapping[str, bytes] | None = None,
    python: Path | None = None,
    timeout: float | None = TIME_LIMIT,
    env: Mapping[str, str] | None = None,
    project: Path | None = None,
    standby: Standby | None = None,
) -> CheckResult:
    """Check one exercise in a folder, which is not changed.

    `step` is where the folder is, if later than the exercise: a Build is then checked
    by that step's version of its tests. See `run_tests` for the rest.
    """
    step = step or course.home_step(exercise)
    checks, paths = {}, exercise.check_paths
    if exercise.kind == "turn":
        checks = check_files(course, exercise)
    else:  # If a later lesson retired its tests, the whole suite stands for them.
        paths = [path for path in paths if path in sources_at(course, step)]
    return run_tests(
        course,
        step,
        folder,
        paths,
        overlay={**(overlay or {}), **checks},
        python=python,
        timeout=timeout,
        env=env,
        project=project,
        standby=standby,
        solved=solution(course, exercise),
    )


def run_tests(
    course: Course,
    step: str,
    folder: Path,
    paths: Sequence[str] = (),
    *,
    overlay: Mapping[str, bytes] | None = None,
    python: Path | None = None,
    timeout: float | None = TIME_LIMIT,
    env: Mapping[str, str] | None = None,
    project: Path | None = None,
    keep_going: bool = False,
    standby: Standby | None = None,
    solved: Mapping[str, bytes] | None = None,
    limits: Limits | None = None,
    server: Server | None = None,
) -> CheckResult:
    """Run the course's tests of a step (all, or `paths`) on a copy of a folder.

    `overlay` is written over the copy. `python` defaults to the folder's own, or a
    cached one. `env` replaces the inherited variables. A lab imports `project`.
    With `keep_going`, a test file that does not load stops no other. A `standby`
    saves the wait for Python to start. `solved` is the course's form of the answer.
    `limits` are for code that someone else wrote, which a `server` then starts.
    """
    variables = steady(os.environ if env is None else env)
    if project:
        variables["RESOLUTION_WORKFLOW"] = str(project.resolve())
    tests = _test_files(course, step)
    paths = paths or [path for path in tests if Path(path).match("test_*.py")]
    if not paths:
        return CheckResult(problem=f"There are no tests at {step}.")
    paths = [*paths, "--continue-on-collection-errors"] if keep_going else paths
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = standby.scratch if standby else Path(name).resolve()
        copy = scratch / course.track_of(step).name
        _copy_code(folder, copy)
        write_files(copy, {**tests, **(overlay or {})})
        plugin, theirs = (scratch / REPORT).parent, {**(solved or {})}
        imported = _as_given(course, project.resolve()) if project else {}
        watch_prints(plugin, copy, theirs | files_at(course, step), theirs, imported)
        chosen = python or python_for(course, step, folder)
        result = _pytest(
            chosen, copy, paths, variables, timeout, theirs, standby, limits, server
        )
        if result.problem == NO_PYTEST and not python:
            chosen = cached_python(requirements_at(course, step))
            result = _pytest(
                chosen, copy, paths, variables, timeout, theirs, None, limits
            )
        return replace(result, printed=read_prints(plugin))


def python_for(course: Course, step: str, folder: Path) -> Path:
    """The folder's own Python if it has the step's packages, or else a cached one."""
    requirements = requirements_at(course, step)
    if has_packages(folder / ".venv", requirements_text(requirements)):
        return venv_python(folder.resolve() / ".venv")
    return cached_python(requirements)


def _as_given(course: Course, project: Path) -> dict[Path, bytes]:
    """The course's last form of each file that the project may have."""
    files = files_at(course, list(course.project.steps)[-1])
    return {project / path: content for path, content in files.items()}


def _test_files(course: Course, step: str) -> Files:
    """The tests, their helpers and their settings. The learner's copies don't count."""
    return {"pyproject.toml": b""} | {
        path: content
        for path, content in files_at(course, step).items()
        if path.startswith("tests/") or path in ("pyproject.toml", "conftest.py")
    }


def _copy_code(folder: Path, copy: Path) -> None:
    def left_out(parent: str, names: list[str]) -> list[str]:
        return [
            name
            for name in names
            if name in NOT_CODE
            or name in ("conftest.py", ".env")
            or (place := Path(parent, name)) == folder / "work"
            or place.is_symlink()
            or not (place.is_file() or place.is_dir())
            or (place.is_dir() and is_environment(p.name for p in place.iterdir()))
        ]

    shutil.copytree(folder, copy, ignore=left_out, copy_function=shutil.copyfile)


def _pytest(
    python: Path,
    copy: Path,
    paths: Sequence[str],
    variables: dict[str, str],
    timeout: float | None,
    answer: Collection[str],
    standby: Standby | None = None,
    limits: Limits | None = None,
    server: Server | None = None,
) -> CheckResult:
    scratch = copy.parent
    words = ["-c", "pyproject.toml", "--tb=no", "-p", "no:cacheprovider"]
    words += [f"--basetemp={scratch / 'tmp'}", *paths]
    try:
        if limits:
            status = run_limited(
                python, copy, words, variables, timeout, limits, server
            )
        else:
            status = run_pytest(
                python, copy, words, variables, scratch, timeout, standby
            )
    except OverLimitError as over:
        return read_report(scratch / REPORT, scratch, str(over))
    except OSError:
        return CheckResult(problem=NO_PYTEST)
    problem = None if (scratch / REPORT).exists() else NO_PYTEST
    if status is None:
        problem = f"Stopped after {timeout:g} seconds. Is there a loop that never ends?"
    return read_report(scratch / REPORT, scratch, problem, answer)
