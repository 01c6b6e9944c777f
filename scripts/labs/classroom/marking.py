"""Give each exercise in one folder its status."""

from pathlib import PurePosixPath
from typing import NamedTuple

from labs.checks.answers import Answer
from labs.checks.results import CheckResult, Failure
from labs.checks.runner import NO_PYTEST
from labs.classroom.report import Mark, Status
from labs.classroom.running import NOT_RUN, Runner, combined
from labs.curriculum import steps
from labs.curriculum.todos import function_text, with_function


class Marked(NamedTuple):
    """One folder's marks, and the step's tests."""

    marks: dict[str, Mark]
    tests: CheckResult  # on the folder as it stands
    without_builds: CheckResult  # with the current lesson's Builds solved


def mark_folder(runner: Runner, answers: list[Answer]) -> Marked:
    """Run the step's tests and the checks of these answers, and judge each answer."""
    workspace = runner.workspace
    sources = steps.sources_at(workspace.course, workspace.step)
    suite = [p for p in sources if PurePosixPath(p).match("tests/test_*.py")]
    checks: steps.Files = {}
    paths: dict[str, list[str]] = {}  # for each exercise that was attempted
    for answer in answers:
        exercise = answer.exercise
        if _untouched(answer):
            continue
        if exercise.kind == "turn":
            checks |= steps.check_files(workspace.course, exercise)
            paths[exercise.id] = exercise.check_paths
        else:  # If a later lesson retired its tests, the whole suite stands for them.
            paths[exercise.id] = [p for p in exercise.checks if p in sources] or suite

    current = [
        answer
        for answer in answers
        if answer.exercise.kind == "build" and answer.exercise in workspace.exercises
    ]
    first = [path for answer in current for path in paths.get(answer.exercise.id, [])]
    everything = list(dict.fromkeys([*first, *suite, *checks]))
    solved = _solved(current)
    results = runner.run(everything, checks, give_up_at=first if solved else ())
    # An unfinished Build also fails the tests of earlier work. That work is not at
    # fault, so try what failed once more with the course's answer in its place.
    failed = [path for path in everything if not combined(results, [path]).ok]
    excused = results | (runner.run(failed, checks | solved) if solved else {})

    marks = {}
    for answer in answers:
        name = answer.exercise.id
        if name in paths:
            result = combined(results if answer in current else excused, paths[name])
            marks[name] = _mark(answer, result)
        else:
            here = answer.exercise in answer.owner.exercises
            marks[name] = Mark(Status.TO_DO if here else Status.SKIPPED)
    return Marked(marks, combined(results, suite), combined(excused, suite))


def first_cause(result: CheckResult) -> str:
    """The rule that failed first. It never quotes the learner's output."""
    if not result.failures:
        return result.problem or "No test ran."
    failure = result.failures[0]
    if failure.is_todo:
        return failure.message
    if not _cannot_load(failure):
        return f"Broken rule: {failure.rule.partition(' [')[0]}."
    place = f" in {failure.place}" if failure.place else ""
    return f"The code does not load: {failure.kind}{place}."


def _cannot_load(failure: Failure) -> bool:
    """An import inside a test can meet a syntax error too."""
    syntax = failure.kind in ("SyntaxError", "IndentationError", "TabError")
    return syntax or "::" not in failure.test


def _untouched(answer: Answer) -> bool:
    """Whether there is no attempt. A starter is proven to fail, so it is not run."""
    exercise, mine = answer.exercise, answer.files()
    if exercise.kind == "turn":
        starter = steps.starter(answer.home.course, exercise)
        same = all(steps.same_text(mine[path], starter[path]) for path in starter)
        return same or not answer.arrived
    to_do = f'raise NotImplementedError("{exercise.id}")'.encode()
    if not any(to_do in text for text in mine.values()):
        return _is_newer_than_the_project(answer)
    starter = steps.starter(answer.home.course, exercise)
    return all(
        function_text(mine.get(path, b""), name) == function_text(starter[path], name)
        for path, name in exercise.functions
    )


def _is_newer_than_the_project(answer: Answer) -> bool:
    """A Build that the course gained later: its files are there, its functions not."""
    lesson = answer.owner.course.lesson_of(answer.exercise)
    mine = answer.files()
    return lesson.id not in answer.owner.progress.started and all(
        b"def " in mine.get(path, b"")
        and f"def {name.rpartition('.')[2]}(".encode() not in mine[path]
        for path, name in answer.exercise.functions
    )


def _solved(builds: list[Answer]) -> steps.Files:
    """The learner's files, with the course's functions for these Builds."""
    files: steps.Files = {}
    for answer in builds:
        if not answer.is_the_solution():
            mine, theirs = answer.files() | files, answer.solution()
            for path, name in answer.exercise.functions:
                mine[path] = with_function(steps.plain(mine[path]), name, theirs[path])
            files = mine
    return files


def _mark(answer: Answer, result: CheckResult) -> Mark:
    if result.ok:
        if answer.outcome == "solution taken":
            return Mark(Status.TAKEN)
        own = answer.outcome == "solved" or answer.earns_credit()
        return Mark(Status.SOLVED if own else Status.SKIPPED)
    own_files = (*answer.exercise.answer_paths, *answer.exercise.check_paths)
    elsewhere = all(
        _cannot_load(failure) and not failure.place.startswith(own_files)
        for failure in result.failures
    )
    never_ran = result.problem in (NOT_RUN.problem, NO_PYTEST)
    blocked = elsewhere and (result.failures or never_ran)
    loads = not all(map(_cannot_load, result.failures))
    status = Status.NOT_CHECKED if blocked else Status.FAILING
    return Mark(status, first_cause(result), loads)
