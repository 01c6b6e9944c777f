"""Takes two learners through a release, and notes what its tool says of their work."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZIP_STORED, ZipFile

from labs.curriculum.course import PROJECT, Course, load_course
from release.checkout import Checkout

OWN_WORDS = "# My own answer."
# Solves a lesson as a learner might: no answer is the course's, word for word.
SOLVE = """
import sys
from labs.answers import answer_to
from labs.steps import write_files
from labs.todos import find_function, with_function
from labs.workspace import find_workspace
here = find_workspace()
for exercise in here.course.lesson(sys.argv[1]).exercises:
    answer = answer_to(here, exercise)
    files = answer.solution()
    if exercise.kind == "build":
        files = answer.files()
        for path, name in exercise.functions:
            text = with_function(files[path], name, answer.solution()[path])
            lines, last = text.splitlines(True), find_function(text, name).body[-1]
            words = " " * last.col_offset + sys.argv[2] + "\\n"
            lines.insert(last.lineno - 1, words.encode())
            files[path] = b"".join(lines)
    write_files(answer.home.folder, files)
"""


def make_learners(release: Checkout, stored: Path) -> dict[str, Any]:
    """Fill `projects/NAME/` and `handins/NAME.zip`. Return the facts of each name."""
    (stored / "handins").mkdir()
    course = load_course(release.root)
    with tempfile.TemporaryDirectory() as name:
        facts = {"midway": _midway(release, Path(name, "midway"), stored)}
        facts |= _thorough(release, course, Path(name, "thorough"), stored)
        for learner, marks in graded(release, stored / "handins", Path(name)).items():
            facts[learner]["marks"] = marks
    return facts


def graded(checkout: Checkout, folder: Path, scratch: Path) -> dict[str, Any]:
    """Each learner's status in each exercise, as `labs class` gives it."""
    out = scratch / "report"
    options = ("--jobs", "1", "--timeout", "600")
    checkout.labs("class", folder, "--out", out, *options, cwd=scratch)
    report = json.loads((out / "class.json").read_text(encoding="utf-8"))
    return {learner["name"]: learner["exercises"] for learner in report["learners"]}


def digest(folder: Path) -> str:
    """One hash of all that a learner sees in a folder."""
    total = hashlib.sha256()
    for path in sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*")):
        hidden = {".labs", "__pycache__", ".pytest_cache"} & set(path.split("/"))
        if not hidden and (folder / path).is_file():
            total.update(repr((path, (folder / path).read_bytes())).encode())
    return total.hexdigest()


def _midway(release: Checkout, home: Path, stored: Path) -> dict[str, Any]:
    """Someone who solves, takes a hint and a solution, skips, resets and gets stuck."""
    project = _new(release, home)
    _solve(release, project, "m01-l1")
    release.labs("start", "m01-l2", cwd=project)
    release.labs("hint", "m01-l2-build", cwd=project)
    release.labs("solution", "m01-l2-build", "--yes", cwd=project)
    _solve(release, project, "m01-l4")
    (project / "notes.md").write_text("Ask about pass^k.\n", encoding="utf-8")
    (project / "resolver/policy.py").write_text("broken\n", encoding="utf-8")
    release.labs("reset", "--file", "resolver/policy.py", "--yes", cwd=project)
    release.labs("start", "m02-l1", cwd=project)
    return _keep(release, project, "midway", stored)


def _thorough(
    release: Checkout, course: Course, home: Path, stored: Path
) -> dict[str, Any]:
    """Someone who solves everything, kept after each module and after the labs."""
    project, facts = _new(release, home), {}
    for unit in course.project.units:
        for lesson in unit.lessons:
            _solve(release, project, lesson.id)
        facts[unit.last_step] = _keep(release, project, unit.last_step, stored)
    for name, lab in course.labs.items():
        release.labs("start", name, cwd=project)
        for lesson in lab.lessons:
            _solve(release, home / name, lesson.id)
    return facts | {"every-lab": _keep(release, project, "every-lab", stored)}


def _new(release: Checkout, home: Path) -> Path:
    home.mkdir()
    release.labs("new", home / PROJECT, cwd=home)
    return home / PROJECT


def _solve(release: Checkout, folder: Path, lesson: str) -> None:
    print(f"  {lesson}", flush=True)
    release.labs("start", lesson, "--yes", cwd=folder)
    release.python("scripts", "-P", "-c", SOLVE, lesson, OWN_WORDS, cwd=folder)
    release.labs("check", lesson, cwd=folder)


def _keep(release: Checkout, project: Path, name: str, stored: Path) -> dict[str, Any]:
    """Store the learner's folders and their hand-in, as they are now."""
    release.labs("handin", cwd=project)
    handin = project.parent / "handin.zip"
    with ZipFile(handin) as made, ZipFile(stored / f"handins/{name}.zip", "w") as kept:
        kept.comment = made.comment
        for entry in made.infolist():
            # Uncompressed, all hand-ins together pack to little more than one.
            kept.writestr(entry, made.read(entry), ZIP_STORED)
    handin.unlink()
    shutil.copytree(project.parent, stored / "projects" / name)
    progress = json.loads((project / ".labs/progress.json").read_text("utf-8"))
    undone = {}
    for words in ("undo", "undo 1"):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(project, Path(scratch, PROJECT))
            release.labs(*words.split(), "--yes", cwd=copy)
            undone[words] = digest(copy)
    return {"progress": progress, "undone": undone}
