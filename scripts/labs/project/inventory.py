"""Sort the files of a learner's folder: the course's, their own, and strays."""

from codecs import BOM_UTF8
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from labs.curriculum import steps
from labs.curriculum.course import Track
from labs.curriculum.manifest import Exercise
from labs.curriculum.steps import Files, files_at, sources_at
from labs.curriculum.todos import function_text, with_todo
from labs.project.passed import read_passed
from labs.project.workspace import Workspace
from labs.storage.listing import files_in

CODE = {".py", ".pyc", ".pyi", ".pyw"}
MAX_SOURCE_BYTES = 1_000_000
PYTEST_SETTINGS = {"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"}


def is_under(path: str, *folders: str) -> bool:
    """Whether a path is one of these, or inside one."""
    return any(path == folder or path.startswith(f"{folder}/") for folder in folders)


def has_harmful_mark(path: str, content: bytes | None) -> bool:
    """Python and the project accept a byte-order mark. pytest's settings do not."""
    return path == "pyproject.toml" and (content or b"").startswith(BOM_UTF8)


def as_good(path: str, mine: bytes | None, theirs: bytes | None) -> bool:
    """Whether the learner's file differs from the course's only in harmless ways."""
    return steps.same_text(mine, theirs) and not has_harmful_mark(path, mine)


def paths_of(workspace: Workspace, track: Track) -> set[str]:
    """Every path that a track has at any step."""
    return {path for s in track.steps for path in sources_at(workspace.course, s)}


def open_builds(workspace: Workspace) -> list[Exercise]:
    """The Builds that `labs start` left to do, and that have no outcome yet."""
    lesson, progress = workspace.lesson, workspace.progress
    if lesson is None or lesson.id not in progress.started:
        return []
    builds = (each for each in lesson.exercises if each.kind == "build")
    return [each for each in builds if each.id not in progress.exercises]


@dataclass(frozen=True)
class Inventory:
    """A folder beside the course's files at a step. With no step, at its own."""

    workspace: Workspace
    step: str | None = None

    @cached_property
    def solved(self) -> Files:
        """The course's files."""
        return files_at(self.workspace.course, self.step or self.workspace.step)

    @cached_property
    def expected(self) -> Files:
        """The same, but with no step named, an open Build is still a to-do."""
        files = dict(self.solved)
        for exercise in [] if self.step else open_builds(self.workspace):
            for path, name in exercise.functions:
                files[path] = with_todo(files[path], name, exercise)
        return files

    @cached_property
    def own_builds(self) -> list[str]:
        """The Builds that have passed, and stand in the learner's own words."""
        outcomes = self.workspace.progress.exercises
        return [
            exercise.id
            for exercise in self.workspace.course.exercises
            if outcomes.get(exercise.id) == "solved"
            and any(
                function_text(self.read(path) or b"", name)
                not in (None, function_text(self.solved[path], name))
                for path, name in exercise.functions
                if path in self.solved
            )
        ]

    @cached_property
    def present(self) -> list[str]:
        """Every plain file in the folder."""
        return list(files_in(self.workspace.folder))

    def read(self, path: str) -> bytes | None:
        """A file of the learner's, to look at. None if it is not a file."""
        place = self.workspace.folder / path
        return place.read_bytes() if place.is_file() else None

    @cached_property
    def turns(self) -> list[Exercise]:
        """The Your turn exercises that have a file in this folder, or a copy."""
        course, track = self.workspace.course, self.workspace.track
        return [
            exercise
            for exercise in course.exercises
            if exercise.kind == "turn"
            and course.home_step(exercise) in track.steps
            and (
                set(exercise.answer_paths + exercise.check_paths) & set(self.present)
                or read_passed(self.workspace.folder, exercise)[0]
            )
        ]

    @cached_property
    def starters(self) -> Files:
        """Those exercises' files, as they arrive."""
        found = (steps.starter(self.workspace.course, each) for each in self.turns)
        return {path: content for files in found for path, content in files.items()}

    @cached_property
    def lost(self) -> Files:
        """The files of those exercises that are gone, as they last passed."""
        found = (read_passed(self.workspace.folder, each)[1] for each in self.turns)
        return {
            p: c for files in found for p, c in files.items() if self.read(p) is None
        }

    @cached_property
    def checks(self) -> Files:
        """Those exercises' checks."""
        found = (steps.check_files(self.workspace.course, each) for each in self.turns)
        return {path: content for files in found for path, content in files.items()}

    @cached_property
    def copies(self) -> dict[str, Track]:
        """The folders inside that are a whole snapshot or lab, and of which track."""
        workspace, present = self.workspace, set(self.present)
        parents = {str(p) for path in present for p in PurePosixPath(path).parents}
        found: dict[str, Track] = {}
        for folder in sorted(parents - {"."}):
            for track in workspace.course.tracks:
                there = sum(f"{folder}/{path}" in present for path in track.files)
                if 4 * there >= 3 * len(track.files) and not is_under(folder, *found):
                    found[folder] = track
        return found

    @cached_property
    def nested(self) -> list[str]:
        """The copies of this folder's own track."""
        own = self.workspace.track.name
        return [folder for folder, track in self.copies.items() if track.name == own]

    @cached_property
    def elsewhen(self) -> set[str]:
        """The paths that the course has only at other steps."""
        return paths_of(self.workspace, self.workspace.track) - set(self.solved)

    @cached_property
    def strays(self) -> list[str]:
        """Code that the step lacks, and the course's files from other steps."""
        known = self.elsewhen | set(self.solved)
        misplaced = self.elsewhen | PYTEST_SETTINGS
        misplaced |= {f"{folder}/{path}" for folder in self.nested for path in known}
        left = ["exercises", "work", *self.starters, *self.workspace.track.keeps]
        left += [folder for folder in self.copies if folder not in self.nested]
        left += [f"{folder}/exercises" for folder in self.nested]
        return [
            path
            for path in self.present
            if (path in misplaced or PurePosixPath(path).suffix in CODE)
            and not is_under(path, *left)
            and not self._is_the_courses(path)
            and (path in misplaced or not self.is_anothers(path))
        ]

    @cached_property
    def lookalikes(self) -> dict[str, str]:
        """Each file that is a course file renamed, moved or copied, and which one."""
        found = {}
        for path in self.present:
            if (
                not is_under(path, "work", *self.copies, *self.workspace.track.keeps)
                and path not in (*self.elsewhen, *self.starters, *self.checks)
                and not (self._is_the_courses(path) or self.is_anothers(path))
                and (self.workspace.folder / path).stat().st_size < MAX_SOURCE_BYTES
                and (twin := self._twin(PurePosixPath(path)))
            ):
                found[path] = twin
        return found

    def _twin(self, path: PurePosixPath) -> str | None:
        """The course file with half its lines, or a missing one with its name."""

        def lines(content: bytes | None) -> set[bytes]:
            return set(steps.plain(content or b"").splitlines()) - {b""}

        mine, scores = lines(self.read(str(path))), {}
        for name, content in self.solved.items():
            if name.endswith(path.suffix):
                theirs = lines(content)
                scores[name] = len(mine & theirs) / (len(mine | theirs) or 1)
                named = PurePosixPath(name).name == path.name != "__init__.py"
                scores[name] += 0.5 * (named and name not in self.present)
        return max(
            (n for n in scores if scores[n] >= 0.5),
            key=lambda n: scores[n],
            default=None,
        )

    def is_anothers(self, path: str) -> bool:
        """A hidden folder belongs to some tool, and a clone is another project."""
        return any(
            parent.name.startswith(".")
            or (self.workspace.folder / parent / ".git").exists()
            for parent in PurePosixPath(path).parents[:-1]
        )

    def _is_the_courses(self, path: str) -> bool:
        """Where letter case does not count, `Tools.py` is the course's `tools.py`."""
        folder = self.workspace.folder
        return path in self.solved or any(
            (folder / name).exists() and (folder / name).samefile(folder / path)
            for name in self.solved
            if name.lower() == path.lower()
        )
