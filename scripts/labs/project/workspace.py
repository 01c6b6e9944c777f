"""Find the learner's folder: their project, or an optional lab beside it."""

import os
from dataclasses import dataclass
from pathlib import Path

from labs.curriculum.course import PACKAGED_COURSE, PROJECT, Course, Track, load_course
from labs.curriculum.manifest import Exercise, Lesson
from labs.errors import LabsError
from labs.project.progress import PROGRESS, Progress, read_progress
from labs.project.recognise import nearest_step
from labs.storage.plan import STAGING

RUN_PY = "py scripts/run.py" if os.name == "nt" else "python3 scripts/run.py"


class NoProjectError(LabsError):
    """There is no project where the command was run."""


@dataclass(frozen=True)
class Workspace:
    """A folder of the learner's, and how far it has come."""

    course: Course
    folder: Path
    progress: Progress

    @property
    def step(self) -> str:
        """The step that the files are at: a lesson's ID, or the first step."""
        return self.progress.step

    @property
    def track(self) -> Track:
        """The project, or which lab."""
        return self.course.track_of(self.step)

    @property
    def done(self) -> int:
        """How many lessons' files have arrived."""
        return self.track.steps[self.step]

    @property
    def lesson(self) -> Lesson | None:
        """The current lesson, or None before the first."""
        return self.track.lessons[self.done - 1] if self.done else None

    @property
    def exercises(self) -> list[Exercise]:
        """The current lesson's exercises, or those that a module sets in this lab."""
        if self.lesson:
            return self.lesson.exercises
        return [each for each in self.course.exercises if each.lab == self.track.name]

    @property
    def imported_project(self) -> Path | None:
        """Where a lab finds the project. None for the project itself."""
        return self.place_of(self.course.project) if self.track.is_lab else None

    def place_of(self, track: Track) -> Path:
        """Where this learner's folder for a track is, or would be."""
        if track.name == self.track.name:
            return self.folder
        if track.is_lab:
            return self.folder.parent / track.name
        if chosen := os.environ.get("RESOLUTION_WORKFLOW"):
            return Path(chosen).resolve()
        return self.folder.parent / (self.progress.project or PROJECT)

    def beside(self, track: Track) -> "Workspace | None":
        """This learner's workspace for a track, if they have one."""
        if track.name == self.track.name:
            return self
        other = open_workspace(self.course, self.place_of(track))
        return other if other and other.track.name == track.name else None


def open_workspace(course: Course, folder: Path) -> Workspace | None:
    """The workspace at exactly this folder, or None if it is not one."""
    folder = folder.resolve()
    progress = read_progress(folder)
    if progress and not any(progress.step in track.steps for track in course.tracks):
        raise LabsError(
            f"{PROGRESS} is at {progress.step!r}, which this course does not have. "
            "Update the course, or delete that file."
        )
    step = progress.step if progress else None
    # A change that was killed leaves its staging folder, and files of two steps.
    if not (step and (folder / STAGING).exists()):
        step = nearest_step(course, folder, step)
    if step is None:
        return None
    refuse_course_folder(folder)
    progress = progress or Progress(step=step)
    progress.step = step
    return Workspace(course, folder, progress)


def find_workspace(course: Course | None = None, here: Path | None = None) -> Workspace:
    """The workspace that holds `here`. In the checkout, the project beside it."""
    course, here = course or load_course(), (here or Path.cwd()).resolve()
    for folder in places_to_look(course, here):
        if workspace := open_workspace(course, folder):
            return workspace
    if (here / PROJECT).is_dir():
        raise NoProjectError(f"Your project is one folder down. Run:\n  cd {PROJECT}")
    raise NoProjectError(
        "This folder is not a course project. Use `cd` to go to your project, or make "
        f"one:\n  {tool_name(course)} new"
    )


def places_to_look(course: Course, here: Path) -> list[Path]:
    """The folders that may be the workspace, nearest first."""
    places = [here, *here.parents]
    if here.is_relative_to(course.root):
        places.insert(places.index(course.root), course.root.parent / PROJECT)
    return places


def refuse_course_folder(folder: Path) -> None:
    """Keep learners' work out of the course's own files, in any copy of the course."""
    for part in (folder, *folder.parents):
        ours = part.name in ("snapshots", "optional", "modules")
        if ours and (part.parent / "snapshots/start.toml").is_file():
            raise NoProjectError(
                f"This is the course's own {part.name} folder, which must stay as it "
                "is. Work in a project of your own. To make one, run this in the "
                f"course's top folder:\n  {RUN_PY} new"
            )


def default_parent(course: Course) -> Path:
    """Where a new project goes: beside the checkout, or here if labs is installed."""
    return Path.cwd() if course.root == PACKAGED_COURSE else course.root.parent


def tool_name(course: Course) -> str:
    """How to call the tool before there is a project with a launcher."""
    return "labs" if course.root == PACKAGED_COURSE else RUN_PY


def shown(path: Path) -> str:
    """A path as the user would type it from the current folder."""
    same_drive = path.anchor == Path.cwd().anchor
    text = Path(os.path.relpath(path) if same_drive else path).as_posix()
    return text if all(c.isalnum() or c in "./-_:" for c in text) else f'"{text}"'
