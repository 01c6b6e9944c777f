"""Make a learner's folder at a step: its files, its progress and its `.venv`."""

import os
import shutil
from pathlib import Path

from labs.curriculum.course import Course
from labs.curriculum.steps import files_at, write_files
from labs.errors import LabsError
from labs.project.baseline import given_after
from labs.project.progress import PROGRESS, Progress
from labs.project.workspace import Workspace, refuse_course_folder, shown
from labs.runtime.envs import install, make_venv, venv_python
from labs.runtime.launcher import write_launcher


def write_project(
    course: Course, step: str, folder: Path, project: str | None = None
) -> Workspace:
    """Write the files at a step, and progress, with no `.venv` and no checks."""
    track = course.track_of(step)
    step = track.step_after(track.steps[course.step(step)])
    progress = Progress(step=step, project=project)
    records = given_after(course, step, folder) | {PROGRESS: progress.to_bytes()}
    write_files(folder, files_at(course, step) | records)
    return Workspace(course, folder.resolve(), progress)


def create(
    course: Course, step: str, folder: Path, project: str | None = None
) -> Workspace:
    """Fill a new or empty folder. If that fails, leave it as it was."""
    refuse_course_folder(folder)
    existed = folder.exists()
    if existed and (folder.is_file() or any(folder.iterdir())):
        raise LabsError(
            f"{shown(folder)} is already there and is not empty, so nothing was "
            "written. If it is your project, use `cd` to go there and run `labs "
            "status`. If not, move it away or choose another folder."
        )
    try:
        workspace = write_project(course, step, folder, project)
        prepare_venv(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        if existed:
            folder.mkdir(exist_ok=True)
        raise
    return workspace


def prepare_venv(folder: Path) -> None:
    """Make the folder's `.venv` if it has none, and install its requirements.

    With LABS_CACHED_ENVS=1 there is no `.venv`, and checks use a shared environment.
    """
    if os.environ.get("LABS_CACHED_ENVS") == "1":
        return
    venv, requirements = folder / ".venv", folder / "requirements.txt"
    if venv.exists():
        install(venv, requirements)
    else:
        make_venv(venv, requirements, pip=True)
    write_launcher(venv_python(venv).parent)


def how_to_enter(folder: Path) -> str:
    """The commands that go to a folder and activate its environment."""
    move = "" if folder == Path.cwd().resolve() else f"  cd {shown(folder)}\n"
    return (
        f"{move}  source .venv/bin/activate     (macOS, Linux)\n"
        "  .venv\\Scripts\\Activate.ps1    (Windows PowerShell)"
    )
