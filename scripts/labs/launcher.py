"""Put a small `labs` program into a learner's environment."""

import shlex
import sys
from pathlib import Path

from labs.course import PACKAGE, PACKAGED_COURSE


def write_launcher(folder: Path) -> None:
    """Write `labs`, and on Windows `labs.cmd` too, into a folder on the path."""
    if PACKAGED_COURSE.is_dir():
        # -P keeps a learner's own file, say json.py, from hiding a real module.
        command = [sys.executable, "-P", "-m", "labs"]
    else:
        # Through run.py, the launcher survives an updated course or an emptied cache.
        base = getattr(sys, "_base_executable", sys.executable)
        command = [base, str(PACKAGE.parent / "run.py")]
    script = folder / "labs"
    folder.mkdir(parents=True, exist_ok=True)
    script.write_bytes(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode())
    script.chmod(0o755)
    if sys.platform == "win32":
        words = " ".join(f'"{word}"'.replace("%", "%%") for word in command)
        # cmd.exe reads a batch file in the console's code page.
        (folder / "labs.cmd").write_text(f"@{words} %*\n", encoding="oem")
