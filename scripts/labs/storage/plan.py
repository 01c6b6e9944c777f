"""Apply a plan to a learner's folder: back up, then replace each file atomically.

All that needs disk space is done first, in `.labs/staging/`. After that there are
only renames and removals, so a process that is killed leaves every file whole.
"""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from labs.curriculum.manifest import inside
from labs.errors import LabsError
from labs.storage.backups import (
    BACKUPS,
    UNFINISHED,
    Backup,
    Change,
    backup_numbers,
    is_unfinished,
    read_backup,
)
from labs.storage.locks import locked

Plan = Mapping[str, bytes | None]  # a path's new content, or None to remove the file
LOCK, STAGING = ".labs/lock", ".labs/staging"
BUSY = "Another labs command is changing this folder. Run yours when it has finished."


def apply_plan(
    folder: Path, plan: Plan, reason: str, modes: Mapping[str, int] | None = None
) -> Backup | None:
    """Make the changes in order, all or none. Return their backup, if there were any.

    A file keeps its permissions, unless `modes` gives it others.
    """
    folder = folder.resolve()
    with folder_lock(folder, BUSY):
        before = {path: read_file(folder, path) for path in plan}
        changes = {path: new for path, new in plan.items() if new != before[path]}
        staging = own_path(folder, STAGING)
        if not changes:
            _close_finished(folder, reason)
            return None
        shutil.rmtree(staging, ignore_errors=True)  # left by a killed process
        try:
            backup = _stage(folder, changes, before, reason, modes or {})
            _swap(folder, backup)
            (folder / BACKUPS / str(backup.number) / UNFINISHED).unlink()
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        return backup


@contextmanager
def folder_lock(folder: Path, refusal: str | None = None) -> Iterator[None]:
    """Be the only command that changes this folder."""
    with locked(own_path(folder, LOCK), refusal):
        yield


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


def read_file(folder: Path, path: str) -> bytes | None:
    """A file of the learner's, or None if it is not there."""
    place = own_path(folder, path)
    if not place.exists():
        return None
    if not place.is_file():
        raise _in_the_way(folder, place, "not a plain file")
    try:
        return place.read_bytes()
    except OSError as error:
        raise _cannot("read", path, error) from None


def write_to_disk(place: Path, content: bytes, mode: int | None = None) -> None:
    """Write a file, and wait until the disk has it."""
    place.parent.mkdir(parents=True, exist_ok=True)
    with place.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if mode is not None:
        place.chmod(mode)


def _stage(
    folder: Path, plan: Plan, before: Plan, reason: str, modes: Mapping[str, int]
) -> Backup:
    """Write the new files aside, and the backup in its place."""
    staging, backups = folder / STAGING, own_path(folder, BACKUPS)
    written = [PurePosixPath(path) for path, new in plan.items() if new is not None]
    parents = {str(parent) for path in written for parent in path.parents}
    backup = Backup(
        number=max(backup_numbers(folder), default=0) + 1,
        reason=reason,
        changes=[
            Change(
                path=path,
                before=digest(before[path]),
                after=digest(new),
                mode=None if before[path] is None else _mode(folder / path),
            )
            for path, new in plan.items()
        ],
        new_folders=sorted(path for path in parents if not (folder / path).exists()),
    )
    try:
        for change in backup.changes:
            path = change.path
            if (new := plan[path]) is not None:
                write_to_disk(staging / "new" / path, new, modes.get(path, change.mode))
            if (old := before[path]) is not None:
                write_to_disk(staging / "backup/files" / path, old, change.mode)
        write_to_disk(staging / "backup/record.json", backup.to_bytes())
        write_to_disk(staging / "backup" / UNFINISHED, b"")
        backups.mkdir(exist_ok=True)
        (staging / "backup").rename(backups / str(backup.number))
    except OSError as error:
        raise LabsError(
            f"Cannot write the backup: {error.strerror}. Nothing was changed. Check "
            "that the disk has room, then run the same command again."
        ) from None
    return backup


def _swap(folder: Path, backup: Backup) -> None:
    """Move each new file into its place. If one cannot be, go back."""
    for done, change in enumerate(backup.changes):
        place = folder / change.path
        try:
            if change.after is None:
                place.unlink()
            else:
                place.parent.mkdir(parents=True, exist_ok=True)
                (folder / STAGING / "new" / change.path).replace(place)
        except OSError as error:
            _go_back(folder, backup, done)
            raise _cannot("replace", change.path, error) from None


def _go_back(folder: Path, backup: Backup, done: int) -> None:
    """Take back the first `done` changes, then drop the backup that they needed."""
    spare = folder / STAGING / "spare"
    for change in reversed(backup.changes[:done]):
        try:
            if change.before is None:
                (folder / change.path).unlink()
            else:
                shutil.copy(folder / backup.files / change.path, spare)
                spare.replace(folder / change.path)
        except OSError as error:
            raise LabsError(
                f"The change stopped part way, and {change.path} cannot be put back: "
                f"{error.strerror}. Your files are safe in {backup.files}. Close the "
                "programs that use this folder, then run the same command again."
            ) from None
    with suppress(OSError):
        (folder / BACKUPS / str(backup.number)).rename(folder / STAGING / "unused")
    for path in reversed(backup.new_folders):
        with suppress(OSError):
            (folder / path).rmdir()


def _close_finished(folder: Path, reason: str) -> None:
    """Tidy up after a process that was killed, unless its work is still half done."""
    last = max(backup_numbers(folder), default=0)
    if is_unfinished(folder, last):
        backup = read_backup(folder, last)
        moved = (digest(read_file(folder, c.path)) != c.before for c in backup.changes)
        if backup.reason != reason and any(moved):
            return
        own_path(folder, f"{BACKUPS}/{last}/{UNFINISHED}").unlink()
    shutil.rmtree(folder / STAGING, ignore_errors=True)


def digest(content: bytes | None) -> str | None:
    """What a backup's record holds for this content."""
    return None if content is None else hashlib.sha256(content).hexdigest()


def _mode(place: Path) -> int:
    return stat.S_IMODE(place.stat().st_mode)


def _cannot(verb: str, path: str, error: OSError) -> LabsError:
    return LabsError(
        f"Cannot {verb} {path}: {error.strerror}. Nothing was changed. Close the "
        "program that has it open, or check its permissions, then run the same "
        "command again."
    )


def _in_the_way(folder: Path, place: Path, what: str) -> LabsError:
    return LabsError(
        f"{place.relative_to(folder.resolve()).as_posix()} is {what}. Nothing was "
        "changed. Move it away, then run the same command again."
    )
