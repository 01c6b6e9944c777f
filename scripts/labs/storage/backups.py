"""Numbered backups: `.labs/backups/N/` holds `record.json` and the old `files/`."""

from pathlib import Path

from pydantic import BaseModel

from labs.curriculum.manifest import RelativePath
from labs.storage.versioned import Record, read_record

BACKUPS = ".labs/backups"
UNFINISHED = "unfinished"  # an empty file, beside the record until the last change


class Change(BaseModel):
    """One file that a plan changed. A digest is SHA-256; None means no file."""

    path: RelativePath
    before: str | None
    after: str | None
    mode: int | None  # the old file's permissions


class Backup(Record):
    """What one plan changed. It is on disk before the first file is touched."""

    number: int
    reason: str  # the command, such as `labs start m01-l2`
    changes: list[Change]
    new_folders: list[RelativePath]  # folders that the plan made, outermost first

    @property
    def files(self) -> str:
        """The folder with the old files, as a path in the project."""
        return f"{BACKUPS}/{self.number}/files"


def backup_numbers(folder: Path) -> list[int]:
    """The numbers of a folder's backups, oldest first."""
    names = (path.name for path in (folder / BACKUPS).glob("*"))
    return sorted(int(name) for name in names if name.isdecimal())


def next_backup(folder: Path) -> str:
    """Where the next change will put the old files."""
    return f"{BACKUPS}/{max(backup_numbers(folder), default=0) + 1}/files"


def read_backup(folder: Path, number: int) -> Backup:
    """The record of one backup."""
    fix = "Copy what you need by hand from the folder `files` beside it."
    return read_record(folder, f"{BACKUPS}/{number}/record.json", Backup, fix)


def is_unfinished(folder: Path, number: int) -> bool:
    """Whether the command that made this backup was stopped part way."""
    return (folder / BACKUPS / str(number) / UNFINISHED).exists()
