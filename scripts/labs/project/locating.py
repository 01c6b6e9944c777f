"""Find a learner's folder that may be too broken for the other commands to open."""

import shutil
from pathlib import Path

from labs.curriculum.course import PACKAGE, PACKAGED_COURSE, Course, load_course
from labs.project.progress import PROGRESS, Progress
from labs.project.recognise import nearest_step
from labs.project.workspace import (
    RUN_PY,
    Workspace,
    find_workspace,
    open_workspace,
    places_to_look,
    refuse_course_folder,
    shown,
)
from labs.storage.backups import backup_numbers
from labs.storage.listing import is_link
from labs.storage.versioned import DamagedError


def open_for_repair(course: Course, folder: Path) -> Workspace | None:
    """The workspace at exactly this folder, even with no readable progress."""
    folder = folder.resolve()
    try:
        if workspace := open_workspace(course, folder):
            return workspace
        step = _step_one_down(course, folder)
    except DamagedError:
        step = nearest_step(course, folder, None)
    if step is None and ((folder / PROGRESS).is_file() or backup_numbers(folder)):
        step = course.labs.get(folder.name, course.project).first_step
    if step is None:
        return None
    refuse_course_folder(folder)
    return Workspace(course, folder, Progress(step=step))


def find_for_repair(course: Course | None = None) -> Workspace:
    """As `find_workspace`, with the same refusals, but for a broken folder too."""
    course, here = course or load_course(), Path.cwd().resolve()
    places = places_to_look(course, here)
    found = (open_for_repair(course, folder) for folder in places)
    return next(filter(None, found), None) or find_workspace(course, here)


def typed(command: str) -> str:
    """A `labs` command as it works here. With no active `.venv`, there is no `labs`."""
    if (
        not command.startswith("labs ")
        or PACKAGED_COURSE.is_dir()
        or shutil.which("labs")
    ):
        return command
    python = RUN_PY.split()[0]
    return f"{python} {shown(PACKAGE.parent / 'run.py')}{command.removeprefix('labs')}"


def _step_one_down(course: Course, folder: Path) -> str | None:
    """`cp -R` into an empty folder that exists puts the whole snapshot inside it."""
    for track in course.tracks:
        for name in track.steps if folder.name == track.name else []:
            if (folder / name).is_dir() and not is_link(folder / name):
                return nearest_step(course, folder / name, None)
    return None
