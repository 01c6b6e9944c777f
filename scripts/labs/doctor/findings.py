"""What the doctor reports. It holds names and line numbers, never a file's text."""

from collections.abc import Sequence

from pydantic import BaseModel

from labs.output import quoted
from labs.storage.versioned import Record


class Finding(BaseModel):
    """One thing that is wrong, or worth knowing."""

    code: str  # a fixed name, such as `syntax-error`
    symptom: str
    cause: str
    advice: str  # leads in to the commands
    commands: list[str] = []
    paths: list[str] = []  # the files or folders that it is about
    fault: bool = True  # False for a note


class Tests(BaseModel):
    """The folder's own tests, run on a copy of the folder as it stands."""

    ok: bool
    passed: int
    failed: int
    expected: int
    summary: str


class Diagnosis(Record):
    """Everything that `labs doctor` found."""

    folder: str  # its name only
    track: str
    step: str  # the nearest step
    changed: list[str]  # files that differ from that step's, strays included
    tests: Tests | None  # None if they were not run
    unfinished: list[str]  # Builds that do not pass yet. They are not faults.
    findings: list[Finding]
    own_builds: tuple[str, ...] = ()  # solved by the learner, so their files differ

    @property
    def faults(self) -> list[Finding]:
        """The findings that need fixing."""
        return [finding for finding in self.findings if finding.fault]


def reset_files(paths: Sequence[str]) -> str:
    """The command that puts these files right. For many, that is a whole reset."""
    if len(paths) > 4:
        return "labs reset"
    return "labs reset " + " ".join(f"--file {quoted(path)}" for path in paths)


def some(names: Sequence[str]) -> str:
    """The first few names of a list."""
    more = f" and {len(names) - 4} more" if len(names) > 4 else ""
    return ", ".join(names[:4]) + more
