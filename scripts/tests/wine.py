"""Windows CPython under Wine, with every package that it needs in a local folder."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from conda import conda_folder, tool

from labs.runtime.envs import cache_folder, cached_python_for
from labs.storage.locks import locked

ROOT = Path(__file__).resolve().parents[2]
VERSION = "3.12"
REQUIREMENTS = ["scripts", "snapshots/end-of-m05", "optional/mcp-example"]
TIME_LIMIT = 600  # seconds for one command; far above any real one on a busy machine

# Wine 8 lacks this library, which every program written in Rust loads.
RANDOM_LIBRARY = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return SystemFunction036(data, (ULONG)size);
}
"""
HOLD_OPEN = """
import pathlib, sys
with open(sys.argv[1], "rb"):
    pathlib.Path(sys.argv[2]).touch()
    sys.stdin.read()
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def fetch_python():
    folder = conda_folder(f"python={VERSION}", "win-64")
    # The thread that asks WMI for the system's version can deadlock in Wine 8.
    # Without this module, `platform` finds the version in another way.
    (folder / "DLLs/_wmi.pyd").unlink(missing_ok=True)
    return folder / "python.exe"


def fetch_wheels():
    """uv works out what Windows needs, which pip cannot do from Linux."""
    files = [ROOT / folder / "requirements.txt" for folder in REQUIREMENTS]
    key = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    wheels = cache_folder() / "windows-wheels-1" / f"{VERSION}-{key[:16]}"
    with locked(wheels / "lock"):
        if not (wheels / "ready").exists():
            target = ["--python-version", VERSION, "--python-platform", "windows"]
            pins = tool(sys.executable, "-m", "uv", "pip", "compile", *target, *files)
            (wheels / "pins.txt").write_text(pins + "pip\n", "utf-8")
            options = ["--python-version", VERSION, "--platform", "win_amd64"]
            options += ["--no-deps", "--only-binary", ":all:", "-r", "pins.txt"]
            tool(
                cached_python_for("pip"), "-m", "pip", "download", *options, cwd=wheels
            )
            (wheels / "ready").touch()
    return wheels


class Windows:
    """Runs Windows programs. They install from the folder of wheels, never an index."""

    def __init__(self, folder):
        self.python = fetch_python()
        self.prefix = folder / "prefix"
        self.drive = self.prefix / "drive_c"
        wheels = windows_path(fetch_wheels())
        libraries = [self.python.parent, self.python.parent / "Library/bin"]
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LC_ALL": "C.UTF-8",  # For file names. Windows programs still see cp1252.
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=",
            "WINEPATH": ";".join(map(windows_path, libraries)),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": wheels,
            "UV_OFFLINE": "1",
            "UV_FIND_LINKS": wheels,
        }

    def has_server(self):
        ask = ["wineserver", "--kill=0"]  # Signal 0 only asks whether it is there.
        return subprocess.call(ask, env=self.env, timeout=TIME_LIMIT) == 0

    def boot(self):
        quiet = {"env": self.env, "check": True, "timeout": TIME_LIMIT}
        quiet |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wine", "wineboot", "--init"], **quiet)
        subprocess.run(["wine", "winecfg", "-v", "win10"], **quiet)
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        build = ["-shared", "-x", "c", "-", "-o", library, "-ladvapi32"]
        tool("x86_64-w64-mingw32-gcc", *build, input=RANDOM_LIBRARY)

    def run(self, program, *arguments, cwd, status=0):
        """Run a program, require its status, and return all that it printed.

        Python under Wine cannot write to a Linux file, and a Wine service may keep a
        pipe open for ever. So `cat` stands between, and only the program is waited for.
        """
        with tempfile.TemporaryFile() as log:
            cat = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=log)
            ended = "no end"
            with cat.stdin, suppress(subprocess.TimeoutExpired):
                ended = subprocess.call(
                    ["wine", program, *arguments],
                    cwd=cwd,
                    env=self.env,
                    stdin=subprocess.DEVNULL,
                    stdout=cat.stdin,
                    stderr=cat.stdin,
                    timeout=TIME_LIMIT,
                )
            with suppress(subprocess.TimeoutExpired):
                cat.wait(5)
            cat.kill()
            cat.wait()
            log.seek(0)
            output = log.read().decode("cp1252", "replace").replace("\r\n", "\n")
        assert ended == status, f"Status: {ended}\n{output}"
        return output

    @contextmanager
    def holding(self, file):
        """Keep a file open in another Windows program, as an editor might."""
        sign = self.prefix / "held"
        sign.unlink(missing_ok=True)
        paths = [windows_path(file), windows_path(sign)]
        with subprocess.Popen(
            ["wine", self.python, "-c", HOLD_OPEN, *paths],
            env=self.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as holder:
            deadline = time.monotonic() + TIME_LIMIT
            while not sign.exists():
                assert holder.poll() is None, f"Cannot open {file}"
                assert time.monotonic() < deadline
                time.sleep(0.05)
            yield


@contextmanager
def booted(folder):
    """A new Windows in this folder. It is stopped and removed afterwards."""
    assert shutil.which("wine"), "This tier needs Wine: see .ci/install.d/windows.sh"
    windows = Windows(folder)
    windows.prefix.mkdir()
    # Debian's Wine picks its socket's folder in the first call, so that runs alone.
    assert not windows.has_server()
    # In the foreground it is our child, so it ends if the whole run is stopped.
    server = ["wineserver", "--foreground", "--persistent"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(server, env=windows.env, **quiet) as running:
        try:
            # Too early, `wine` starts a server of its own, which quits when idle.
            while not windows.has_server():
                assert running.poll() is None, "The Wine server did not start."
                time.sleep(0.05)
            windows.boot()
            yield windows
        finally:
            subprocess.run(["wineserver", "--kill"], env=windows.env, timeout=60)
            running.kill()
    shutil.rmtree(windows.prefix, ignore_errors=True)
