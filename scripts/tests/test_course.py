"""The real course is what it says: its states, its files, its pages, its exercises."""

import ast
import shutil
from pathlib import Path

import pytest

from labs.checks.runner import run_tests
from labs.curriculum.course import load_course
from labs.curriculum.steps import files_at, starter, write_files
from labs.pages.catalog import all_pages
from labs.pages.refresh import refresh, tier_of
from labs.proofs.prove import prove
from labs.runtime.envs import cached_python, make_venv
from labs.sync.drift import find_drift, stored_steps
from labs.verify.states import verify_step

COURSE = load_course(Path(__file__).resolve().parents[2])


def case(value, name, tier):
    return pytest.param(
        value, id=name, marks=[getattr(pytest.mark, tier)] if tier else []
    )


def packages_of(python):
    """The name and version of each package in an environment."""
    found = python.parents[1].glob("**/site-packages/*.dist-info")
    return {folder.name for folder in found}


@pytest.fixture(scope="session")
def memo(tmp_path_factory, request):
    """One folder for all of this session's workers, so no state's tests run twice."""
    own = tmp_path_factory.getbasetemp()
    return (own.parent if hasattr(request.config, "workerinput") else own) / "suites"


@pytest.mark.parametrize("step", stored_steps(COURSE))
def test_the_files_are_in_sync(step):
    faults = [drift.describe(COURSE.root) for drift in find_drift(COURSE, step)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "page", [case(page, page.name, tier_of(page)) for page in all_pages(COURSE)]
)
def test_the_page_shows_what_really_happens(page, memo):
    result = refresh(COURSE, page, memo)
    if report := "\n".join([*result.messages, result.diff]).strip():
        pytest.fail(f"{report}\n\nRun `labs sync {page.name}`.", pytrace=False)


@pytest.mark.parametrize(
    "step",
    [
        case(step, step, "course" if track.is_lab else None)
        for track in COURSE.tracks
        for step in track.steps
    ],
)
def test_the_state_is_green_with_its_declared_count(step, memo):
    faults = verify_step(COURSE, step, memo).faults
    assert not faults, "\n".join(faults)


@pytest.mark.course
@pytest.mark.parametrize("step", stored_steps(COURSE))
def test_its_own_requirements_are_enough_in_a_fresh_environment(step, memo, tmp_path):
    """If it gets just the packages that the cached one has, one run serves for both."""
    requirements = stored_steps(COURSE)[step] / "requirements.txt"
    new = packages_of(make_venv(tmp_path / ".venv", requirements))
    assert any(name.startswith("pytest-") for name in new)
    differs = new != packages_of(cached_python(requirements))
    faults = verify_step(COURSE, step, memo, fresh=differs).faults
    assert not faults, "\n".join(faults)


@pytest.mark.course
@pytest.mark.parametrize("exercise", COURSE.exercises, ids=lambda each: each.id)
def test_the_exercise_is_proven(exercise):
    faults = prove(COURSE, exercise)
    assert not faults, "\n".join(faults)


def test_every_exercise_has_another_right_answer():
    lacking = [exercise.id for exercise in COURSE.exercises if not exercise.right]
    assert not lacking, f"Add a [[lessons.exercises.right]] to: {', '.join(lacking)}"


def test_no_lesson_changes_a_function_that_the_learner_has_built():
    course = load_course()
    for track in course.tracks:
        for number, lesson in enumerate(track.lessons):
            for todo in (todo for each in lesson.exercises for todo in each.todo):
                path, name = todo.split("::")
                versions = set()
                for later in track.lessons[number:]:
                    node = ast.parse(files_at(course, later.id)[path])
                    for part in name.split("."):
                        [node] = [n for n in node.body if vars(n).get("name") == part]
                    versions.add(ast.unparse(node))
                assert len(versions) == 1, f"A lesson after {lesson.id} changes {todo}."


@pytest.mark.course
def test_no_docstring_lets_an_answer_off_a_rule(tmp_path):
    (build,) = [e for e in COURSE.exercises if "library/execute.py::execute" in e.todo]
    step, path = COURSE.home_step(build), "library/execute.py"
    to_do = starter(COURSE, build)[path]
    excused = to_do.replace(b"Renew the loan once", b"Try it. After a timeout")
    assert excused != to_do
    write_files(tmp_path, files_at(COURSE, step) | {path: excused})
    project = COURSE.project.units[-1].source
    shutil.copytree(project / "resolver/agentic", tmp_path / "agentic")
    tests = ["tests/test_two_at_once.py"]
    result = run_tests(COURSE, step, tmp_path, tests, project=project)
    assert result.passed == 0
    assert [failure.is_todo for failure in result.failures] == [True] * 3
