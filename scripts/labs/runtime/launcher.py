"""Put a small `labs` program into a learner's environment."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

from labs.curriculum.course import PACKAGE, PACKAGED_COURSE

SHELL = "#!/bin/sh\nexec "


def launched(folder: Path) -> list[str] | None:
    """What the launcher in a folder runs. None if there is none of ours."""
    with suppress(OSError, ValueError):
        if (text := (folder / "labs").read_text(encoding="utf-8")).startswith(SHELL):
            return shlex.split(text.removeprefix(SHELL))[:-1]
    return None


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
    if script.exists() and not launched(folder):
        return  # pip put it there: the tool is installed in this environment.
    folder.mkdir(parents=True, exist_ok=True)
    script.write_bytes(f'{SHELL}{shlex.join(command)} "$@"\n'.encode())
    script.chmod(0o755)
    if sys.platform == "win32":
        _write_batch_file(folder, command)


def _write_batch_file(folder: Path, command: list[str]) -> None:
    """cmd.exe reads a batch file in the console's code page, which has few letters."""
    words = " ".join(f'"{word}"'.replace("%", "%%") for word in command)
    try:
        line = f"@{words} %*\r\n".encode("oem")
    except UnicodeEncodeError:
        # Python can spell any path. The price: this launcher needs a working .venv.
        relay = f"raise SystemExit(subprocess.call({command!a} + sys.argv[1:]))"
        (folder / "labs-relay.py").write_text(
            f"import subprocess, sys\n{relay}\n", encoding="ascii"
        )
        line = b'@"%~dp0python.exe" "%~dp0labs-relay.py" %*\r\n'
    (folder / "labs.cmd").write_bytes(line)
