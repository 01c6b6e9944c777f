"""Put the doctor's checks together."""

from collections.abc import Iterator
from pathlib import Path

from labs.changes.update import has_old_layout
from labs.checks.pytest_process import Pytest
from labs.checks.results import CheckResult
from labs.checks.runner import TIME_LIMIT, scratch_folder
from labs.curriculum.course import Course, builds
from labs.curriculum.steps import plain, same_text, sources_at
from labs.curriculum.todos import function_text, with_function
from labs.doctor import layout
from labs.doctor.bisection import MAX_TRIALS, Changes, Trials, culprits
from labs.doctor.changed_tests import changed_test_findings
from labs.doctor.contents import content_findings
from labs.doctor.environment import database_findings, venv_findings
from labs.doctor.findings import Diagnosis, Finding, Tests, reset_files, some
from labs.doctor.renames import renamed_findings
from labs.errors import LabsError
from labs.output import quoted
from labs.project.inventory import Inventory, as_good, is_under
from labs.project.locating import open_for_repair
from labs.project.workspace import NoProjectError, Workspace
from labs.runtime.envs import cached_python, venv_python


def diagnose(
    course: Course,
    folder: Path,
    *,
    machine: bool = True,
    tests: bool = True,
    timeout: float = TIME_LIMIT,
    pytest: Pytest | None = None,
) -> Diagnosis:
    """Examine exactly this folder. Nothing in it is changed.

    `machine=False` is for a folder that was handed in: its `.venv` is neither run nor
    judged, nor is its place. `timeout` is for each run of the tests, and `pytest`
    runs them in place of the folder's own.
    """
    workspace = open_for_repair(course, folder)
    if workspace is None:
        raise NoProjectError(f"{folder.name} is not a course project.")
    inventory = Inventory(workspace)
    setting = list(venv_findings(workspace)) if machine else []
    own_python = machine and not any(finding.fault for finding in setting)
    findings = [
        *(layout.place_findings(inventory) if machine else ()),
        *layout.record_findings(inventory),
        *layout.copy_findings(inventory),
        *layout.mixed_findings(inventory),
        *renamed_findings(inventory),
    ]
    findings += layout.missing_findings(
        inventory, {p for f in findings for p in f.paths}
    )
    findings += [*layout.shadow_findings(inventory), *content_findings(inventory)]
    findings += [*database_findings(inventory), *setting]

    changes = _changes(inventory)
    diagnosis = Diagnosis(
        folder=workspace.folder.name,
        track=workspace.track.name,
        step=workspace.step,
        changed=[
            path
            for path in sorted([*inventory.expected, *inventory.strays])
            if not same_text(inventory.read(path), inventory.expected.get(path))
        ],
        tests=None,
        unfinished=[],
        findings=findings,
        own_builds=tuple(inventory.own_builds),
    )
    if has_old_layout(workspace):  # Then any other advice on its files would be wrong.
        diagnosis.findings = [layout.old_layout_finding(), *setting]
        return diagnosis
    if tests and course.tests_at(workspace.step):
        try:
            python = _python(workspace, own_python)
        except LabsError:
            findings = [_no_python()]
        else:
            with scratch_folder() as scratch:
                pytest = pytest or Pytest(python, scratch)
                trials = Trials(workspace, inventory.solved, pytest, timeout)
                findings = list(_test(trials, changes, diagnosis))
        diagnosis.findings += findings
    if machine:  # A hand-in is graded by the course's tests, whatever its own say.
        explained = [path for fault in diagnosis.faults for path in fault.paths]
        diagnosis.findings += changed_test_findings(inventory, explained)
    diagnosis.findings.sort(key=lambda finding: not finding.fault)
    return diagnosis


def _changes(inventory: Inventory) -> dict[str, bytes | None]:
    keeps = inventory.workspace.track.keeps
    kept = [path for path in inventory.present if is_under(path, *keeps)]
    return {
        path: content
        for path in sorted([*inventory.solved, *inventory.strays, *kept])
        if not as_good(
            path, content := inventory.read(path), inventory.solved.get(path)
        )
    }


def _python(workspace: Workspace, own: bool) -> Path:
    python = venv_python(workspace.folder / ".venv")
    if own and python.exists():
        return python
    return cached_python(
        sources_at(workspace.course, workspace.step)["requirements.txt"]
    )


def _test(trials: Trials, changes: Changes, diagnosis: Diagnosis) -> Iterator[Finding]:
    """Run the tests, and explain each failure that nothing else explains."""
    workspace, result = trials.workspace, trials.run(changes)
    diagnosis.tests = Tests(
        ok=result.ok,
        passed=result.passed,
        failed=len(result.failures),
        expected=workspace.course.tests_at(workspace.step),
        summary=result.summary if result.ok or result.failures else "did not finish",
    )
    if result.ok and result.passed < diagnosis.tests.expected:
        # Some file takes tests away, so seek it as if it made them fail.
        trials.fewest = diagnosis.tests.expected
        result = trials.run(changes)
    if result.ok:
        return
    explained = [path for fault in diagnosis.faults for path in fault.paths]
    rest = {p: text for p, text in changes.items() if not is_under(p, *explained)}
    rest, to_do, attempted = _with_builds_solved(trials, rest)
    if rest != changes:
        result = trials.run(rest) if rest else trials.baseline()
    for note in diagnosis.findings:
        if note.code == "course-updated" and not result.ok:
            note.fault = True  # Old files under new tests are not the learner's doing.
            rest = {p: text for p, text in rest.items() if p not in note.paths}
            result = trials.run(rest)
    if result.ok:
        # Another fault may be all that makes an attempt fail, so try it by itself.
        diagnosis.unfinished = to_do + _failing(trials, changes, attempted)
        return
    if not rest or not trials.baseline().ok:
        if not any(fault.code == "lab-misplaced" for fault in diagnosis.faults):
            yield _not_the_files(trials.baseline())
        return
    groups: dict[str, dict[str, bytes | None]] = {}
    for path, content in rest.items():
        kept = (name for name in workspace.track.keeps if is_under(path, name))
        groups.setdefault(next(kept, path), {})[path] = content
    for names, failed in culprits(trials, groups, result):
        yield _breaking(trials, names, failed)
    diagnosis.unfinished = to_do + _failing(trials, changes, attempted)


def _with_builds_solved(
    trials: Trials, changes: Changes
) -> tuple[dict[str, bytes | None], list[str], list[str]]:
    """Put the course's answer in each Build that is a to-do, or is being worked on."""
    workspace, files = trials.workspace, dict(changes)
    to_do: dict[str, None] = {}
    attempted: dict[str, None] = {}
    for exercise in builds(workspace.track.lessons[: workspace.done]):
        current = exercise in workspace.exercises
        current &= exercise.id not in workspace.progress.exercises
        for path, name in exercise.functions:
            mine, theirs = plain(files.get(path) or b""), trials.clean.get(path, b"")
            text = function_text(mine, name)
            if text is None or text == function_text(theirs, name):
                continue
            untouched = f'raise NotImplementedError("{exercise.id}")'.encode() in text
            if untouched or current:
                (to_do if untouched else attempted)[exercise.id] = None
                files[path] = with_function(mine, name, theirs)
    files = {
        p: new for p, new in files.items() if not same_text(new, trials.clean.get(p))
    }
    return files, list(to_do), [name for name in attempted if name not in to_do]


def _failing(trials: Trials, changes: Changes, attempted: list[str]) -> list[str]:
    exercises = map(trials.workspace.course.exercise, attempted)
    return [
        each.id
        for each in exercises
        if not trials.run({p: changes[p] for p in each.answer_paths if p in changes}).ok
    ]


def _symptom(result: CheckResult) -> str:
    """The first failure, without its message: that could quote a secret."""
    if not result.failures:
        return result.problem or "The tests fail."
    first = result.failures[0]
    where = f" in {first.place}" if first.place else ""
    if "::" not in first.test:
        return f"The tests do not load: {first.kind}{where}."
    name = first.test.split("[")[0].split("::")[-1]
    return f"{name} fails: {first.kind}{where}."


def _breaking(trials: Trials, names: list[str], result: CheckResult) -> Finding:
    kept = [name for name in names if name in trials.workspace.track.keeps]
    files = [name for name in names if name not in kept]
    cause = f"Your changes to {some(names)} break the tests. A clean copy passes."
    if trials.count >= MAX_TRIALS:
        cause = f"A clean copy passes. The cause is somewhere in {some(names)}."
    advice, commands = [], []
    if kept:
        advice.append(
            f"Move {some(kept)} out of the lab, and make it again as the lesson shows."
        )
    if files:
        advice.append("See what you changed. Fix it, or take it back into a backup:")
        shown = [f" --file {quoted(name)}" for name in files] if len(files) < 5 else []
        commands = ["labs diff" + "".join(shown), reset_files(files)]
    return Finding(
        code="breaking-change",
        symptom=_symptom(result),
        cause=cause,
        advice=" ".join(advice),
        commands=commands,
        paths=names,
    )


def _not_the_files(result: CheckResult) -> Finding:
    return Finding(
        code="clean-copy-fails",
        symptom=_symptom(result),
        cause="A clean copy of the course's files fails too, so the cause is outside "
        "them: in .venv or, for a lab, in the project beside it.",
        advice="For a lab, first run `labs doctor` in your project. Otherwise delete "
        "the folder .venv, and make a new one:",
        commands=["labs reset --venv"],
    )


def _no_python() -> Finding:
    return Finding(
        code="tests-not-run",
        symptom="The tests could not be run.",
        cause="No environment has the course's packages, and they cannot be installed.",
        advice="Connect to the network. This shows what the installer says:",
        commands=["labs reset --venv"],
    )
