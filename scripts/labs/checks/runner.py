"""Run the course's checks on a temporary copy of a learner's folder."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from labs.checks.results import CheckResult, read_report
from labs.curriculum.course import Course
from labs.curriculum.manifest import Exercise
from labs.curriculum.steps import Files, check_files, files_at, sources_at, write_files
from labs.runtime.envs import (
    cached_python,
    has_packages,
    requirements_text,
    venv_python,
)
from labs.runtime.processes import ends_within, stop_tree

TIME_LIMIT = 120.0
NOT_CODE = {".git", ".labs", ".venv", "__pycache__", "node_modules"}
NOT_CODE |= {".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"}
# A variable left over from a lesson or another tool must not change a verdict.
NOT_INHERITED = ("PYTEST_", "PYTHON", "RESOLVER_", "LARKFIELD_")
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
) -> CheckResult:
    """Run the course's tests of a step (all, or `paths`) on a copy of a folder.

    `overlay` is written over the copy. `python` defaults to the folder's own, or a
    cached one. `env` replaces the inherited variables. A lab imports `project`.
    With `keep_going`, a test file that does not load stops no other.
    """
    inherited = os.environ if env is None else env
    variables = {k: v for k, v in inherited.items() if not k.startswith(NOT_INHERITED)}
    if project:
        variables["RESOLUTION_WORKFLOW"] = str(project.resolve())
    tests = _test_files(course, step)
    paths = paths or [path for path in tests if Path(path).match("test_*.py")]
    if not paths:
        return CheckResult(problem=f"There are no tests at {step}.")
    paths = [*paths, "--continue-on-collection-errors"] if keep_going else paths
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        copy = Path(name).resolve() / course.track_of(step).name
        _copy_code(folder, copy)
        write_files(copy, {**tests, **(overlay or {})})
        chosen = python or python_for(course, step, folder)
        result = _pytest(chosen, copy, paths, variables, timeout)
        if result.problem == NO_PYTEST and not python:
            chosen = cached_python(sources_at(course, step)["requirements.txt"])
            result = _pytest(chosen, copy, paths, variables, timeout)
        return result


def python_for(course: Course, step: str, folder: Path) -> Path:
    """The folder's own Python if it has the step's packages, or else a cached one."""
    requirements = sources_at(course, step)["requirements.txt"]
    if has_packages(folder / ".venv", requirements_text(requirements)):
        return venv_python(folder.resolve() / ".venv")
    return cached_python(requirements)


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
            or (place / "pyvenv.cfg").exists()
        ]

    shutil.copytree(folder, copy, ignore=left_out, copy_function=shutil.copyfile)


def _pytest(
    python: Path,
    copy: Path,
    paths: Sequence[str],
    variables: dict[str, str],
    timeout: float | None,
) -> CheckResult:
    scratch = copy.parent
    plugin = scratch / "plugin" / "labs_report.py"
    source = Path(__file__).with_name("report_plugin.py").read_bytes()
    write_files(plugin.parent, {plugin.name: source})
    command = [str(python), "-m", "pytest", "-c", "pyproject.toml", "--tb=no"]
    command += ["-p", plugin.stem, "-p", "no:cacheprovider"]
    command += [f"--basetemp={scratch / 'tmp'}", *paths]
    # pytest words its messages differently when it sees these two.
    quiet = {k: v for k, v in variables.items() if k not in ("CI", "BUILD_NUMBER")}
    steady = {"PYTHONPATH": str(plugin.parent), "PYTHONHASHSEED": "0", "PY_COLORS": "0"}
    try:
        process = subprocess.Popen(
            command,
            cwd=copy,
            env=quiet | steady,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError:
        return CheckResult(problem=NO_PYTEST)
    try:
        ended = ends_within(process, timeout)
    finally:
        stop_tree(process)
    report = plugin.with_name("report.jsonl")
    problem = None if report.exists() else NO_PYTEST
    if not ended:
        problem = f"Stopped after {timeout:g} seconds. Is there a loop that never ends?"
    return read_report(report, scratch, problem)
