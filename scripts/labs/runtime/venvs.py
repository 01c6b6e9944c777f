"""Tell what is wrong with a folder's `.venv`, and mend it."""

import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from labs.errors import LabsError
from labs.runtime.envs import install, make_venv, requirements_text, venv_python
from labs.runtime.launcher import write_launcher
from labs.storage.plan import BUSY, folder_lock, own_path

OLDEST = (3, 11)
# A pin with a marker is for some systems only, so it is left out.
PIN = re.compile(r"^([\w.-]+)(?:\[.*\])?==([\w.+!]+)\s*(?:#.*)?$", re.MULTILINE)
LIST_PACKAGES = (
    "import importlib.metadata as m, json;"
    "print(json.dumps([[d.name or '', d.version] for d in m.distributions()]))"
)


class Trouble(NamedTuple):
    """Why an environment will not do."""

    kind: Literal["missing", "moved", "broken", "python", "packages"]
    cause: str


def venv_trouble(venv: Path, requirements: Path) -> Trouble | None:
    """What is wrong with an environment, if anything. Nothing is changed."""
    settings = venv / "pyvenv.cfg"
    if not venv.exists():
        return Trouble("missing", "This folder has no .venv.")
    if not settings.is_file():
        return Trouble("broken", ".venv is only part of an environment.")
    text = settings.read_text(encoding="utf-8", errors="replace")
    version = re.search(r"^version(?:_info)? *= *(\d+)\.(\d+)", text, re.MULTILINE)
    if version and (int(version[1]), int(version[2])) < OLDEST:
        has = f"{version[1]}.{version[2]}"
        return Trouble("python", f".venv has Python {has}. It needs 3.11 or later.")
    if _was_moved(venv):
        cause = ".venv was made in another place. Its folder was moved or renamed."
        return Trouble("moved", cause)
    installed = _packages(venv)
    if installed is None:
        cause = "The Python in .venv does not start. It may have been removed."
        return Trouble("broken", cause)
    wrong = [
        f"{name} is {installed.get(_key(name), 'missing')}, and should be {pin}."
        for name, pin in PIN.findall(requirements_text(requirements))
        if _release(installed.get(_key(name), "")) != _release(pin)
    ]
    more = [f"{len(wrong) - 3} more are wrong."] if len(wrong) > 3 else []
    return Trouble("packages", " ".join(wrong[:3] + more)) if wrong else None


def mend_venv(folder: Path, requirements: Path) -> str | None:
    """Mend `.venv` if it needs that, and say what was done."""
    if os.environ.get("LABS_CACHED_ENVS") == "1":
        return None
    with folder_lock(folder, BUSY):
        trouble = venv_trouble(folder / ".venv", requirements)
        if trouble is None:
            return None
        venv = own_path(folder, ".venv")
        if trouble.kind == "packages":
            install(venv, requirements, pip=True)
            done = "Installed the course's packages in .venv."
        else:
            _remove(venv)
            make_venv(venv, requirements, pip=True)
            done = "Made a new .venv."
        write_launcher(venv_python(venv).parent)
        return done


def _remove(venv: Path) -> None:
    try:
        if venv.exists():
            shutil.rmtree(venv)
    except OSError as error:
        raise LabsError(
            f"Cannot remove the broken .venv: {error.strerror}. Close the programs "
            "that use it, or move it away, then run the same command again."
        ) from None


def _was_moved(venv: Path) -> bool:
    """The activation script holds the path where the environment was made."""
    script = venv_python(venv).with_name("activate")
    if not script.is_file():
        return False
    text, homes = script.read_text(encoding="utf-8", errors="replace"), []
    for value in re.findall(r"\bVIRTUAL_ENV=(.+)", text):
        with suppress(ValueError):
            homes += [Path(word) for word in shlex.split(value)[:1]]
    homes = [home for home in homes if home.is_absolute()]
    return bool(homes) and all(home.resolve() != venv.resolve() for home in homes)


def _packages(venv: Path) -> dict[str, str] | None:
    command = [str(venv_python(venv)), "-I", "-B", "-c", LIST_PACKAGES]
    try:
        done = subprocess.run(command, capture_output=True, timeout=60, check=True)
        return {_key(name): version for name, version in json.loads(done.stdout)}
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def _key(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _release(version: str) -> str:
    """A pin of 2.1 is met by 2.1.0."""
    return re.sub(r"(\.0)+$", "", version)
