"""Runs in the browser: one check, with the plugin and the wording of `labs check`."""

import contextlib
import gc
import importlib
import io
import json
import os
import pdb
import shutil
import sys
import tempfile
import traceback
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest
from _pytest.capture import CaptureIO

from labs.checks.printing import watch_prints
from labs.checks.results import read_report

SCRATCH = Path("/scratch")
PLUGIN = Path(__file__).with_name("labs_report.py")
MOST_OUTPUT = 20_000  # characters
NO_DEBUGGER = (
    "A check cannot pause for a debugger. Take that line out, and use print()."
)
gc.freeze()  # pytest looks for garbage after each check. What is loaded by now is none.


def check(base: bytes, request: str, tell: Callable[[str, str], object]) -> str:
    """Unpack a step, lay the request's files over it, and run its checks.

    `tell` gets each print at once, with its test, as a check may never end.
    """
    job = json.loads(request)
    folder = SCRATCH / job["folder"]
    shutil.rmtree(SCRATCH, ignore_errors=True)
    zipfile.ZipFile(io.BytesIO(base)).extractall(SCRATCH)
    tempfile.tempdir = str(SCRATCH)  # so that a module made there is forgotten too
    solved = {name: text.encode() for name, text in job.get("solution", {}).items()}
    theirs = {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in folder.rglob("*.py")
    }
    for name, text in job["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    watch_prints(SCRATCH, folder, theirs | solved, solved)
    shutil.copy(PLUGIN, SCRATCH)
    shutil.copy(PLUGIN.with_name("own_prints.py"), SCRATCH)
    words = ["-c", "pyproject.toml", "--tb=short", "--color=no", "--capture=sys", "-rP"]
    words += ["-p", PLUGIN.stem, "-p", "no:cacheprovider", "-p", "no:faulthandler"]
    words += ["-p", "no:debugging"]
    search_path, output = list(sys.path), io.StringIO()
    sys.path[:0] = [str(folder), str(SCRATCH)]
    importlib.invalidate_caches()
    own_prints = importlib.import_module("own_prints")
    own_prints.listeners.append(tell)
    write = _noting_write({str(folder / path) for path in solved}, own_prints.note)
    try:
        with (
            patch("builtins.print", own_prints.noting_print),
            patch.object(CaptureIO, "write", write),
            patch.object(pdb, "set_trace", _refuse_to_pause),  # breakpoint() calls it.
            contextlib.chdir(folder),
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(output),
            contextlib.suppress(SystemExit),  # The report says that it was cut short.
        ):
            pytest.main([*words, f"--basetemp={SCRATCH / 'tmp'}", *job["checks"]])
    finally:
        sys.path[:] = search_path
        _forget_modules(folder)
    result = read_report(SCRATCH / "report.jsonl", SCRATCH, None, solved)
    said = {"ok": result.ok, "summary": result.summary, "why": result.explain()}
    said["taken"] = result.ok and job["seen"] and _is_the_solution(job, solved)
    return json.dumps(said | {"output": output.getvalue()[-MOST_OUTPUT:]})


def _noting_write(answer: set[str], note: Callable[[str], None]) -> Callable[..., int]:
    """Also show what an answer writes without `print`, as `pprint` does."""

    def write(stream: CaptureIO, text: str) -> int:
        written = io.TextIOWrapper.write(stream, text)
        files = (
            frame.f_code.co_filename
            for frame, _ in traceback.walk_stack(sys._getframe())
        )
        if (
            next((file for file in files if file.startswith(str(SCRATCH))), "")
            in answer
        ):
            note(text)
        return written

    return write


def _refuse_to_pause(**_: object) -> None:
    """It fails, as it would when the work is graded."""
    sys.stderr.write(f"{NO_DEBUGGER}\n")  # The code under test may catch the error.
    raise RuntimeError(NO_DEBUGGER)


def _is_the_solution(job: dict[str, Any], solved: dict[str, bytes]) -> bool:
    """The rule of `labs class`. Few checks get here, so its modules load late."""
    from labs.checks.authorship import is_edit_of
    from labs.curriculum.manifest import Exercise

    mine = {path: job["files"][path].encode() for path in solved}
    return is_edit_of(Exercise.model_validate(job["manifest"]), mine, solved)


def _forget_modules(folder: Path) -> None:
    """One Python serves every check, and the next must see only its own files."""
    tops = {path.stem for path in folder.iterdir()}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None)
        if name.partition(".")[0] in tops or str(file).startswith(f"{SCRATCH}{os.sep}"):
            del sys.modules[name]
