"""Choose the files of a learner's project and labs that go to the instructor."""

from pathlib import Path, PurePosixPath

from labs.curriculum.steps import sources_at
from labs.project.baseline import GIVEN
from labs.project.inventory import is_under
from labs.project.locating import open_for_repair
from labs.project.passed import PASSED
from labs.project.progress import PROGRESS
from labs.project.workspace import Workspace
from labs.storage.listing import files_in

LARGEST_FILE = 1_000_000


def is_secret(name: str) -> bool:
    """Whether a file may hold a key: `.env`, or a copy such as `.env.txt`."""
    name = name.lower()
    secret = name.startswith(".env") or name.endswith((".env", ".pem", ".key"))
    return secret and name != ".env.example"


def own_folders(here: Workspace) -> list[Workspace]:
    """The project and the labs beside it, broken or not."""
    course = here.course
    found = ((t, open_for_repair(course, here.place_of(t))) for t in course.tracks)
    return [one for track, one in found if one and one.track.name == track.name]


def files_to_hand_in(workspace: Workspace) -> tuple[dict[str, Path], list[str]]:
    """The files by their names in the ZIP, and the names of those left out as large."""
    folder, top = workspace.folder, workspace.track.name
    given = sources_at(workspace.course, workspace.step)
    records = [path for path in (PROGRESS, GIVEN) if (folder / path).is_file()]
    records += files_in(folder, PASSED)
    files, large = {}, []
    for path in [*files_in(folder), *records]:
        pure = PurePosixPath(path)
        # Learners sometimes type their key into .env.example itself.
        private = any(map(is_secret, pure.parts)) or pure.name == ".env.example"
        if private or is_under(path, "work") or pure.suffix.lower() == ".zip":
            continue
        ours = path in given or path in records
        if not ours and (folder / path).stat().st_size > LARGEST_FILE:
            large.append(f"{top}/{path}")
        else:
            files[f"{top}/{path}"] = folder / path
    if ".env.example" in given:
        files[f"{top}/.env.example"] = given[".env.example"]
    return files, large
