"""Work out what starting a lesson changes in a folder, and what the learner keeps."""

from dataclasses import dataclass, field, replace

from labs.changes.carry import Carried, Changes, as_text, best_of, carry, try_out
from labs.changes.passed_builds import with_passed_builds
from labs.checks.answers import Answer
from labs.curriculum.course import builds
from labs.curriculum.manifest import Exercise, Lesson
from labs.curriculum.python_merge import with_builds
from labs.curriculum.steps import Files, check_files, files_at, same_text, starter
from labs.curriculum.todos import function_text, with_todo
from labs.project.inventory import Inventory
from labs.project.passed import as_passed, read_passed
from labs.project.progress import Outcome, Progress
from labs.project.syntax import syntax_error
from labs.project.workspace import Workspace
from labs.storage.files import read_file


@dataclass
class Start:
    """A plan, with what the learner should be told about it."""

    progress: Progress
    plan: Changes = field(default_factory=dict)
    passed: Files = field(default_factory=dict)  # copies of answers that pass
    carried: Carried = field(default_factory=Carried)


def unfinished_builds(workspace: Workspace, lesson: Lesson) -> list[Exercise]:
    """The Builds that `lesson` rests on and that do not pass yet."""
    track = workspace.track
    goal = track.steps[lesson.id]
    if goal <= workspace.done:
        return []
    current = builds([workspace.lesson] if workspace.lesson else [])
    answers = [Answer(exercise, workspace, workspace) for exercise in current]
    failing = [
        a.exercise for a in answers if not a.is_the_solution() and not a.check().ok
    ]
    return failing + builds(track.lessons[workspace.done : goal - 1])


def plan_start(workspace: Workspace, lesson: Lesson, fill: list[Exercise]) -> Start:
    """Plan a lesson's start. The course's answers replace the Builds in `fill`."""
    start = Start(workspace.progress.model_copy(deep=True))
    goal = workspace.track.steps[lesson.id]
    if goal >= workspace.done:
        _plan_code(workspace, lesson, fill, start)
        _mark_earlier(workspace, goal, fill, start.progress)
        for exercise in workspace.exercises if goal > workspace.done else []:
            answer = Answer(exercise, workspace, workspace)
            just_ran = exercise.kind == "build" or not answer.outcome
            solved = start.progress.exercises.get(exercise.id) == "solved"
            if solved and just_ran and exercise not in fill and answer.arrived:
                start.passed = answer.copies() | start.passed
        start.progress.step = lesson.id
        after = replace(workspace, progress=start.progress)
        start.passed |= copies_of_blended(after, start.carried, start.plan)
        if lesson.id not in start.progress.started:
            start.progress.started.append(lesson.id)
    start.plan |= missing_turn_files(workspace, lesson)
    return start


def missing_turn_files(workspace: Workspace, lesson: Lesson) -> Files:
    """The starters and checks of the lesson's turns that belong here and are absent."""
    course = workspace.course
    files: Files = {}
    for exercise in lesson.exercises:
        here = course.home_step(exercise) in workspace.track.steps
        if exercise.kind == "turn" and here:
            files |= starter(course, exercise) | check_files(course, exercise)
            files |= read_passed(workspace.folder, exercise)[1]
    return {
        p: new for p, new in files.items() if read_file(workspace.folder, p) is None
    }


def copies_of_blended(workspace: Workspace, carried: Carried, plan: Changes) -> Files:
    """New copies of the Builds that took a change, for a reset to bring back."""
    copies: Files = {}
    for exercise in builds(workspace.track.lessons):
        solved = workspace.progress.exercises.get(exercise.id) == "solved"
        if solved and set(exercise.todo) & set(carried.blended):
            files = {
                path: plan.get(path) or read_file(workspace.folder, path)
                for path in exercise.answer_paths
            }
            answer = {path: text for path, text in files.items() if text}
            copies |= as_passed(exercise, workspace.step, answer)
    return copies


def _plan_code(
    workspace: Workspace, lesson: Lesson, fill: list[Exercise], start: Start
) -> None:
    course, again = workspace.course, workspace.step == lesson.id
    base, theirs = files_at(course, workspace.step), files_at(course, lesson.id)
    before = files_at(course, course.step_before(lesson))
    found = {p: read_file(workspace.folder, p) for p in before | base | theirs}
    if not (again and lesson.id in workspace.progress.started):
        # The lesson's files may have been copied in by hand, and only in part.
        base |= {p: text for p, text in before.items() if same_text(found[p], text)}
    needed = {path for each in fill + builds([lesson]) for path in each.answer_paths}
    needed |= {path for path in found if base.get(path) != theirs.get(path)}
    mine, lost = _ready(workspace, base, found, fill, set() if again else needed)
    done = builds(workspace.track.lessons[: workspace.done])

    def attempt(blend: bool) -> Carried:
        carried = carry(base, mine, theirs, done, blend)
        carried.files = {p: t for p, t in mine.items() if t != found[p]} | carried.files
        if any("::" in place for place in carried.kept):
            carried.trial = try_out(workspace, lesson.id, carried.files)
        return carried

    carried = start.carried = best_of(attempt)
    carried.lost += lost
    files = found | carried.files
    for exercise in builds([lesson]):
        _leave_to_do(Answer(exercise, workspace, workspace), files, start)
    start.plan = {p: t for p, t in sorted(files.items()) if not same_text(found[p], t)}


def _ready(
    workspace: Workspace,
    base: Files,
    found: Changes,
    fill: list[Exercise],
    needed: set[str],
) -> tuple[Changes, list[str]]:
    """The learner's files with `fill` filled in, and what of theirs that costs.

    A file that is gone, or is needed and does not parse, comes back with its Builds.
    """
    mine, course = dict(found), workspace.course
    lost = [p for p in sorted(needed) if (t := found[p]) and syntax_error(p, t)]
    if restored := [*lost, *(path for path in base if found[path] is None)]:
        whole = with_passed_builds(Inventory(workspace), restored, trial=False)[0]
        mine |= {path: whole.get(path) for path in restored}
    for exercise in (each for each in fill if each in workspace.exercises):
        for path, name in exercise.functions:
            text, to_do = mine[path] or b"", starter(course, exercise)[path]
            if function_text(text, name) is None or same_text(text, to_do):
                lost += [path] if text and not same_text(text, to_do) else []
                mine[path] = base[path]
                continue
            if function_text(text, name) != function_text(to_do, name):
                lost.append(f"{path}::{name}")
            mine[path] = with_builds(as_text(text), base[path], [name])
    return mine, lost


def _leave_to_do(answer: Answer, files: Changes, start: Start) -> None:
    """Make a Build a to-do, unless the learner is at it already, or has written it."""
    exercise, workspace = answer.exercise, answer.home
    course, found = workspace.course, answer.files()
    lesson = course.lesson_of(exercise)
    stays = workspace.step == lesson.id and not answer.was_given()
    if not stays and answer.outcome == "skipped":
        del start.progress.exercises[exercise.id]
    for path, name in exercise.functions:
        text, target = files[path] or b"", f"{path}::{name}"
        own = function_text(found.get(path, b""), name)
        if stays and own:
            continue
        if function_text(text, name):
            files[path] = with_todo(as_text(text), name, exercise)
        known = [files_at(course, step) for step in (workspace.step, lesson.id)]
        if own and own not in (function_text(k.get(path, b""), name) for k in known):
            start.carried.kept = [p for p in start.carried.kept if p != target]
            start.carried.lost += [target] * (target not in start.carried.lost)


def _mark_earlier(
    workspace: Workspace, goal: int, fill: list[Exercise], progress: Progress
) -> None:
    """Record how each exercise ended, in the lessons that the learner leaves."""
    outcomes = progress.exercises
    for lesson in workspace.track.lessons[max(workspace.done - 1, 0) : goal - 1]:
        for exercise in lesson.exercises:
            if exercise in fill:
                outcomes.setdefault(exercise.id, "skipped")
            elif exercise.id not in outcomes:
                outcome = _outcome(workspace, lesson, exercise)
                outcomes |= {exercise.id: outcome} if outcome else {}


def _outcome(
    workspace: Workspace, lesson: Lesson, exercise: Exercise
) -> Outcome | None:
    """How an exercise stands that the learner never saw pass in `labs check`."""
    course = workspace.course
    if exercise.kind == "build":  # It passes, or it would be in `fill`.
        own = Answer(exercise, workspace, workspace).earns_credit()
        return "solved" if own else None
    if lesson == workspace.lesson and lesson.id not in workspace.progress.started:
        return None  # The folder began after this lesson.
    home = workspace.beside(course.track_of(course.home_step(exercise)))
    if home and (answer := Answer(exercise, home, workspace)).arrived:
        touched = answer.files() != starter(course, exercise)
        if touched and answer.check().ok:
            return "solved"
    return "skipped"
