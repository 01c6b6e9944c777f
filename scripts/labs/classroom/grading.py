"""Grade each submission on a temporary copy, several at a time."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from functools import partial
from pathlib import Path

from labs.checks.answers import Answer
from labs.classroom.finding import furthest, unpack
from labs.classroom.intake import Submission, one_line
from labs.classroom.marking import Marked, first_cause, mark_folder
from labs.classroom.report import Column, Folder, Learner, Mark, Report, Status
from labs.classroom.running import Runner, bare_environment
from labs.curriculum.course import PROJECT, Course
from labs.doctor.diagnosis import diagnose
from labs.doctor.findings import Finding, some
from labs.errors import LabsError
from labs.project.progress import editing_progress
from labs.project.workspace import Workspace

# Faults that stop code from loading, and say nothing of what a learner understands.
ACCIDENTS = {"utf-16", "not-utf-8", "merge-markers", "shadowed-package"}
ACCIDENTS |= {"mixed-snapshots", "missing-files"}


def grade_class(
    course: Course,
    submissions: list[Submission],
    *,
    jobs: int,
    timeout: float,
    on_done: Callable[[Learner], None] = lambda learner: None,
) -> Report:
    """Grade them all. `on_done` hears of each as soon as it is ready."""
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(grade, course, each, timeout) for each in submissions]
        for future in as_completed(futures):
            on_done(future.result())
    finally:
        pool.shutdown(cancel_futures=True)
    learners = [future.result() for future in futures]
    reached = {name for learner in learners for name in learner.exercises}
    columns = [
        Column(id=e.id, kind=e.kind, title=e.title, lesson=lesson.id, unit=unit.title)
        for unit in course.units
        for lesson in unit.lessons
        for e in lesson.exercises
        if e.id in reached
    ]
    return Report(exercises=columns, learners=learners)


def grade(course: Course, submission: Submission, timeout: float) -> Learner:
    """Grade one. Whatever goes wrong with it is its result, and stops no other."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        try:
            return _grade(course, submission, scratch, timeout)
        except LabsError as error:
            why = str(error)
        except Exception as error:  # The files are a stranger's: expect anything.
            why = f"It could not be read: {type(error).__name__}: {error}"
    why = " ".join(why.replace(str(scratch), "").split())
    return Learner(name=submission.name, refused=one_line(why[:600]))


def _grade(
    course: Course, submission: Submission, scratch: Path, timeout: float
) -> Learner:
    found = unpack(course, submission.path, scratch / "in")
    folders = {w.track.name: _moved(w, scratch) for w in furthest(course, found)}
    answers, marks = _answers(course, folders)
    env, learner = bare_environment(scratch / "home"), Learner(name=submission.name)
    for track, workspace in folders.items():
        project = scratch / PROJECT if workspace.track.is_lab else None
        runner = Runner(workspace, project, timeout, env)
        marked = mark_folder(runner, [a for a in answers if a.home is workspace])
        findings = _findings(runner, marked)
        marks |= _excused(marked.marks, findings)
        if (copies := sum(w.track.name == track for w in found)) > 1:
            cause = f"The one that is furthest on, at {workspace.step}, was graded."
            findings.append(_note("copies", f"It has {copies} of {track}.", cause))
        learner.folders.append(
            Folder(
                track=track,
                step=workspace.step,
                passed=marked.tests.passed,
                expected=course.tests_at(workspace.step),
                findings=findings,
            )
        )
    for exercise in course.exercises:
        if mark := marks.get(exercise.id):
            learner.exercises[exercise.id] = mark.status
            if mark.why:
                learner.reasons[exercise.id] = one_line(mark.why[:300])
    return learner


def _moved(workspace: Workspace, scratch: Path) -> Workspace:
    """Put the copy where the labs expect it: side by side, under the usual names."""
    folder = workspace.folder.rename(scratch / workspace.track.name)
    if workspace.progress.project:
        with editing_progress(folder, workspace.step) as progress:
            progress.project = workspace.progress.project = None
    return replace(workspace, folder=folder)


def _answers(
    course: Course, folders: dict[str, Workspace]
) -> tuple[list[Answer], dict[str, Mark]]:
    """The exercises reached: those to check, and marks for those in an absent lab."""
    answers, marks = [], {}
    for owner in folders.values():
        for lesson in owner.track.lessons[: owner.done]:
            for exercise in lesson.exercises:
                if home := folders.get(exercise.lab or owner.track.name):
                    answers.append(Answer(exercise, home, owner))
                elif lesson.id in owner.progress.started:
                    why = f"The lab {exercise.lab} was not handed in."
                    marks[exercise.id] = Mark(Status.NOT_CHECKED, why)
                else:
                    marks[exercise.id] = Mark(Status.SKIPPED)
    return answers, marks


def _findings(runner: Runner, marked: Marked) -> list[Finding]:
    """The doctor's findings. Its search runs tests, so that is the last resort."""
    workspace, tests = runner.workspace, marked.without_builds
    doctor = partial(diagnose, workspace.course, workspace.folder, machine=False)
    diagnosis = doctor(tests=False)
    if tests.failures and not tests.problem and not diagnosis.faults:
        diagnosis = doctor(timeout=runner.timeout, env=runner.env)
    if (tests.failures or tests.problem) and not diagnosis.faults:
        diagnosis.findings.append(
            Finding(
                code="tests-fail",
                symptom="The course's tests do not pass.",
                cause=first_cause(tests),
                advice="The learner can look for the cause with:",
                commands=["labs doctor"],
            )
        )
    named = {path for finding in diagnosis.findings for path in finding.paths}
    edited = [p for p in diagnosis.changed if p.startswith("tests/") and p not in named]
    if edited:
        symptom = f"These tests differ from the course's: {some(edited)}."
        note = _note("own-tests", symptom, "The course's copies were used.")
        diagnosis.findings.append(note)
    for finding in diagnosis.findings:
        finding.symptom = one_line(finding.symptom)
        finding.cause = one_line(finding.cause)
    return diagnosis.findings


def _excused(marks: dict[str, Mark], findings: list[Finding]) -> dict[str, Mark]:
    """After an accident, an answer that does not load is unchecked, and not wrong."""
    accident = next((each for each in findings if each.code in ACCIDENTS), None)
    if accident is None:
        return marks
    unchecked = Mark(Status.NOT_CHECKED, accident.symptom)
    return {name: mark if mark.loads else unchecked for name, mark in marks.items()}


def _note(code: str, symptom: str, cause: str) -> Finding:
    return Finding(code=code, symptom=symptom, cause=cause, advice="", fault=False)
