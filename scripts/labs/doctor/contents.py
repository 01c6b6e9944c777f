"""Faults inside one file: its encoding, merge markers, and its syntax."""

import codecs
import re
from collections.abc import Iterator

from labs.doctor.findings import Finding, reset_files
from labs.project.inventory import Inventory, as_good, has_harmful_mark
from labs.project.syntax import syntax_error

MARKER = re.compile(r"^(<{7}|>{7})( |\r?$)", re.MULTILINE)
UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def content_findings(inventory: Inventory) -> Iterator[Finding]:
    """The first such fault of each file that the course gave, and of `.env`."""
    given = inventory.solved | inventory.starters | inventory.checks
    for path in [*given, ".env"]:
        content = inventory.read(path)
        if content is None or as_good(path, content, given.get(path)):
            continue
        if path.endswith(".md") or not (fault := _fault(path, content)):
            continue
        code, cause, advice = fault
        restore = " Or get the course's file back. Yours is backed up:"
        yield Finding(
            code=code,
            symptom=f"Python cannot read {path}.",
            cause=cause,
            advice=advice + (restore if path in given else ""),
            commands=[reset_files([path])] if path in given else [],
            paths=[path],
        )


def _fault(path: str, content: bytes) -> tuple[str, str, str] | None:
    """The code, the cause and the advice."""
    save = "In your editor, save it with the encoding UTF-8."
    if content.startswith(UTF_16) or b"\0" in content[:2]:
        return (
            "utf-16",
            "It is saved as UTF-16, as `>` does in Windows PowerShell.",
            save,
        )
    if has_harmful_mark(path, content):
        cause = "It starts with a byte-order mark, which pytest does not accept."
        return "not-utf-8", cause, "Save it as UTF-8, and not as UTF-8 with BOM."
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return "not-utf-8", f"Line {line} is not in UTF-8.", save
    if marker := MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        advice = "Keep one version, and delete the <<<<<<<, ======= and >>>>>>> lines."
        return "merge-markers", f"Line {line} has a marker from a Git merge.", advice
    if where := syntax_error(path, content):
        return "syntax-error", where, "Look at that line and the one before it."
    return None
