"""Apply a plan to a learner's folder: back up, then replace each file atomically.

All that needs disk space is done first, in `.labs/staging/`. After that there are
only renames and removals, so a process that is killed leaves every file whole.
"""

import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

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
from labs.storage.files import (
    cannot,
    differs,
    digest,
    find_file,
    own_path,
    write_to_disk,
)
from labs.storage.listing import Stamps, stamps
from labs.storage.locks import locked

# A path's new content, a file to copy it from, or None to remove the file.
Plan = Mapping[str, bytes | Path | None]
LOCK, STAGING = ".labs/lock", ".labs/staging"
BUSY = "Another labs command is changing this folder. Run yours when it has finished."


def apply_plan(
    folder: Path,
    plan: Plan,
    reason: str,
    modes: Mapping[str, int] | None = None,
    seen: Stamps | None = None,
) -> Backup | None:
    """Make the changes in order, all or none. Return their backup, if there were any.

    A file keeps its permissions, unless `modes` gives it others. `seen` is the folder
    as it was when the plan was worked out. A file saved since then is not replaced.
    """
    folder = folder.resolve()
    with folder_lock(folder, BUSY):
        seen = stamps(folder) if seen is None else seen
        changes = {p: new for p, new in plan.items() if differs(folder, p, new)}
        staging = own_path(folder, STAGING)
        if not changes:
            _close_finished(folder, reason)
            return None
        shutil.rmtree(staging, ignore_errors=True)  # left by a killed process
        try:
            backup = _stage(folder, changes, reason, modes or {})
            saved = {path for path, *_ in stamps(folder) - seen}
            # A file that was away while the backup was made is not in it.
            absent = [c.path for c in backup.changes if c.before is None]
            saved |= {path.lower() for path in absent if (folder / path).exists()}
            if late := [path for path in changes if path.lower() in saved]:
                _go_back(folder, backup, 0)
                raise LabsError(
                    f"{late[0]} was saved after this command began. Nothing was "
                    "changed. Run the same command again, to see the new plan."
                )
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


def _stage(folder: Path, plan: Plan, reason: str, modes: Mapping[str, int]) -> Backup:
    """Write the new files aside, and the backup in its place."""
    staging, backups = folder / STAGING, own_path(folder, BACKUPS)
    written = [PurePosixPath(path) for path, new in plan.items() if new is not None]
    parents = {str(parent) for path in written for parent in path.parents}
    before = {path: find_file(folder, path) for path in plan}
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
    except FileNotFoundError:
        raise  # A file has just gone, which is no fault of the disk.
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
                place.unlink(missing_ok=True)
            else:
                place.parent.mkdir(parents=True, exist_ok=True)
                (folder / STAGING / "new" / change.path).replace(place)
        except OSError as error:
            _go_back(folder, backup, done)
            raise cannot("replace", change.path, error) from None


def _go_back(folder: Path, backup: Backup, done: int) -> None:
    """Take back the first `done` changes, then drop the backup that they needed."""
    spare = folder / STAGING / "spare"
    for change in reversed(backup.changes[:done]):
        try:
            if change.before is None:
                (folder / change.path).unlink(missing_ok=True)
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
        moved = (digest(find_file(folder, c.path)) != c.before for c in backup.changes)
        if backup.reason != reason and any(moved):
            return
        own_path(folder, f"{BACKUPS}/{last}/{UNFINISHED}").unlink()
    shutil.rmtree(folder / STAGING, ignore_errors=True)


def _mode(place: Path) -> int:
    return stat.S_IMODE(place.stat().st_mode)
