"""Faults inside one file: its encoding, merge markers, and its syntax."""

import codecs
import re
import tomllib
import warnings
from collections.abc import Iterator

from labs.doctor.findings import Finding, reset_files
from labs.inventory import Inventory, as_good, has_harmful_mark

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


def syntax_error(path: str, content: bytes) -> str | None:
    """Where a Python or TOML file does not parse, if anywhere."""
    try:
        if path.endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                compile(content, path, "exec", dont_inherit=True)
        elif path.endswith(".toml"):
            tomllib.loads(content.decode("utf-8-sig"))
    except SyntaxError as error:
        # Python may quote the source. A bracket or a keyword is short; a key is not.
        why = re.sub(r"'[^' ]{9,}'", "'...'", error.msg).rstrip(".")
        end = "" if why.endswith("?") else "."
        return f"Line {error.lineno or 1} has a syntax error: {why}{end}"
    except (ValueError, RecursionError, MemoryError) as error:
        line = re.search(r"at line (\d+)", str(error))
        return f"{f'Line {line[1]}' if line else 'Its end'} has a syntax error."
    return None
