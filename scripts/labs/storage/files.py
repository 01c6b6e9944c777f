"""Find, read and write one file in a learner's folder. No link is followed."""

import hashlib
import io
import os
import shutil
import stat
from pathlib import Path, PurePosixPath

from labs.curriculum.manifest import inside
from labs.errors import LabsError


def own_path(folder: Path, path: str) -> Path:
    """The place of `path` in the folder. A path that has a link in it is refused."""
    place = folder.resolve()
    for part in PurePosixPath(inside(path)).parts:
        if place.is_file():
            raise _in_the_way(folder, place, "a file, where a folder belongs")
        place /= part
        # A Windows junction is no symlink, but its real path gives it away.
        if place.is_symlink() or Path(os.path.realpath(place)) != place:
            raise _in_the_way(folder, place, "a link, and labs does not follow links")
    return place


def find_file(folder: Path, path: str) -> Path | None:
    """A readable file of the learner's, or None if it is not there."""
    place = own_path(folder, path)
    if not place.exists():
        return None
    if not stat.S_ISREG(place.stat().st_mode):
        raise _in_the_way(folder, place, "not a plain file")
    try:
        place.open("rb").close()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise cannot("read", path, error) from None
    return place


def read_file(folder: Path, path: str) -> bytes | None:
    """The content of that file. It is held in memory, so this is for code."""
    place = find_file(folder, path)
    return place.read_bytes() if place else None


def differs(folder: Path, path: str, content: bytes | Path | None) -> bool:
    """Whether writing this content would change the file."""
    place = find_file(folder, path)
    if place is None or content is None:
        return place is not content
    return digest(place) != digest(content)


def digest(content: bytes | Path | None) -> str | None:
    """What a backup's record holds for this content."""
    if content is None:
        return None
    with _opened(content) as source:
        return hashlib.file_digest(source, "sha256").hexdigest()


def write_to_disk(place: Path, content: bytes | Path, mode: int | None = None) -> None:
    """Write a file, and wait until the disk has it."""
    place.parent.mkdir(parents=True, exist_ok=True)
    with _opened(content) as source, place.open("wb") as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())
    if mode is not None:
        place.chmod(mode)


def replace_record(folder: Path, path: str, content: bytes) -> None:
    """Write one of the tool's own files in one step, with no backup."""
    if differs(folder, path, content):
        spare = own_path(folder, f"{path}.new")
        write_to_disk(spare, content)
        spare.replace(folder / path)


def cannot(verb: str, path: str, error: OSError) -> LabsError:
    """The refusal for a file that is locked or forbidden."""
    return LabsError(
        f"Cannot {verb} {path}: {error.strerror}. Nothing was changed. Close the "
        "program that has it open, or check its permissions, then run the same "
        "command again."
    )


def _opened(content: bytes | Path) -> io.BytesIO | io.BufferedReader:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def _in_the_way(folder: Path, place: Path, what: str) -> LabsError:
    return LabsError(
        f"{place.relative_to(folder.resolve()).as_posix()} is {what}. Nothing was "
        "changed. Move it away, then run the same command again."
    )
