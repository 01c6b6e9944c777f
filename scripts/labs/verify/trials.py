"""Runs one exercise's check on many answers. On Linux, each run is only a fork."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from labs.checks.forks import FORKS, Server, forked, serving
from labs.checks.printing import watch_prints
from labs.checks.pytest_process import REPORT, REPORTING, with_plugin
from labs.checks.results import CheckResult, read_report
from labs.curriculum import steps
from labs.curriculum.course import PROJECT, Course
from labs.curriculum.manifest import Exercise
from labs.curriculum.steps import Files
from labs.errors import LabsError
from labs.verify.sandbox import TIME_LIMIT, Sandbox, python_for, sandbox
from labs.verify.suite import SuiteRun, outcomes_in, run_pytest


class OutOfTimeError(LabsError):
    """A run was stopped."""


@dataclass
class Checker:
    """An exercise's folder in a sandbox."""

    exercise: Exercise
    space: Sandbox
    folder: Path
    base: Files
    variables: dict[str, str]
    server: Server | None = None
    seconds: float = TIME_LIMIT
    cpu_seconds: int | None = None  # Only a fork is held to this,
    cpu_used: float = 0  # and tells this, of the last run.

    def __call__(
        self, answer: Files, options: Sequence[str] = ("--tb=short",)
    ) -> SuiteRun:
        """Run the check on an answer, until its first failure."""
        space, folder = self.space, self.folder
        words = ["-x", "-q", *options, *self.exercise.check_paths]
        space.write(folder, answer)
        try:
            if self.server:
                return self._forked(self.server, words)
            return run_pytest(
                space, folder, python_for(folder), words, **self.variables
            )
        finally:
            space.write(folder, {p: self.base[p] for p in answer if p in self.base})

    def result(self) -> CheckResult:
        """The last run, as `labs check` would tell it."""
        root = self.space.root
        return read_report(root / REPORT, root, None, self.exercise.answer_paths)

    def _forked(self, server: Server, words: list[str]) -> SuiteRun:
        root, log = self.space.root, self.space.root / "log"
        env = self.space.environment(python_for(self.folder)) | self.variables
        env, words = env | with_plugin(root), [*REPORTING, *words]
        with forked(server, self.folder, words, env, log, self.cpu_seconds) as fork:
            if not fork.ends_within(self.seconds):
                raise OutOfTimeError(f"It did not end in {self.seconds:g} seconds.")
        self.cpu_used = fork.cpu_used
        output = log.read_text(encoding="utf-8", errors="replace")
        return SuiteRun(fork.status, output, outcomes_in(root / REPORT))


@contextmanager
def checker(
    course: Course, exercise: Exercise, step: str, project: str | None = None
) -> Iterator[Checker]:
    """A checker at this step. A lab has the project beside it, at `project`."""
    lesson = course.lesson_of(exercise)
    if project is None and not course.track_of(lesson.id).is_lab:
        project = lesson.id
    checks = steps.check_files(course, exercise)
    base = steps.files_at(course, step) | checks
    solution = steps.solution(course, exercise)
    with ExitStack() as stack:
        space = stack.enter_context(sandbox(course))
        folder = space.lay_out(step, solution | checks, project)
        watch_prints((space.root / REPORT).parent, folder, solution | base, solution)
        variables = {"RESOLUTION_WORKFLOW": str(space.home / PROJECT)}
        variables["PYTHONHASHSEED"] = "0"  # as in `labs check`
        check = Checker(exercise, space, folder, base, variables)
        if FORKS:
            python = python_for(folder)
            env = space.environment(python) | variables
            check.server = stack.enter_context(serving(python, base | solution, env))
        yield check
