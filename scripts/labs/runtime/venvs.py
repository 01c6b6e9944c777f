"""Tell what is wrong with a folder's `.venv`, and fix it."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from labs.errors import LabsError
from labs.runtime.envs import (
    install,
    is_conda,
    make_venv,
    reinstall,
    requirements_text,
    venv_python,
)
from labs.runtime.launcher import launched, write_launcher
from labs.storage.files import own_path
from labs.storage.plan import BUSY, folder_lock

OLDEST = (3, 11)
LIST_PACKAGES = Path(__file__).with_name("list_packages.py").read_text(encoding="utf-8")
# A pin with a marker is for some systems only, so it is left out.
PIN = re.compile(r"^([\w.-]+)(?:\[.*\])?==([\w.+!]+)\s*(?:#.*)?$", re.MULTILINE)
CONDA = (
    "labs does not change it. Activate it, and run `python -m pip install -r "
    "requirements.txt`. Or move it away, and run `labs reset --venv`."
)


class Trouble(NamedTuple):
    """Why an environment will not do."""

    kind: Literal[
        "missing",
        "moved",
        "broken",
        "python",
        "packages",
        "damaged",
        "launcher",
        "conda",
    ]
    cause: str
    pins: Sequence[str] = ()  # the damaged packages


def venv_trouble(venv: Path, requirements: Path) -> Trouble | None:
    """What is wrong with an environment, if anything. Nothing is changed."""
    trouble = _trouble(venv, requirements)
    if trouble and is_conda(venv):
        return Trouble("conda", f".venv is a conda environment. {trouble.cause}")
    return trouble


def _trouble(venv: Path, requirements: Path) -> Trouble | None:
    if not venv.exists():
        return Trouble("missing", "This folder has no .venv.")
    if not is_conda(venv) and (trouble := _unfit(venv)):
        return trouble
    command = [str(venv_python(venv)), "-I", "-B", "-c", LIST_PACKAGES]
    try:
        done = subprocess.run(command, capture_output=True, timeout=120, check=True)
        found = json.loads(done.stdout)
    except (OSError, ValueError, subprocess.SubprocessError):
        cause = "The Python in .venv does not start. It may have been removed."
        return Trouble("broken", cause)
    if tuple(found["python"]) < OLDEST:
        return _too_old(*found["python"])
    installed = {_key(name): version for name, version in found["packages"]}
    wrong = [
        f"{name} is {installed.get(_key(name), 'missing')}, and should be {pin}."
        for name, pin in PIN.findall(requirements_text(requirements))
        if _release(installed.get(_key(name), "")) != _release(pin)
    ]
    more = [f"{len(wrong) - 3} more are wrong."] if len(wrong) > 3 else []
    if wrong:
        return Trouble("packages", " ".join(wrong[:3] + more))
    if pins := found["damaged"]:
        return Trouble(
            "damaged", f"Files are gone or changed in {', '.join(pins)}.", pins
        )
    words = launched(venv_python(venv).parent) or []
    if any(Path(word).is_absolute() and not Path(word).exists() for word in words):
        return Trouble("launcher", "The course, or its Python, was moved or renamed.")
    return None


def _unfit(venv: Path) -> Trouble | None:
    settings = venv / "pyvenv.cfg"
    if not settings.is_file():
        return Trouble("broken", ".venv is only part of an environment.")
    text = settings.read_text(encoding="utf-8", errors="replace")
    version = re.search(r"^version(?:_info)? *= *(\d+)\.(\d+)", text, re.MULTILINE)
    if version and (int(version[1]), int(version[2])) < OLDEST:
        return _too_old(version[1], version[2])
    if _was_moved(venv):
        cause = ".venv was made in another place. Its folder was moved or renamed."
        return Trouble("moved", cause)
    return None


def _too_old(major: object, minor: object) -> Trouble:
    return Trouble(
        "python", f".venv has Python {major}.{minor}. It needs 3.11 or later."
    )


def fix_venv(folder: Path, requirements: Path) -> str | None:
    """Fix `.venv` if it needs that, and say what was done."""
    if os.environ.get("LABS_CACHED_ENVS") == "1":
        return None
    with folder_lock(folder, BUSY):
        venv, done = folder / ".venv", None
        trouble = venv_trouble(venv, requirements)
        if is_conda(venv) or (venv.is_symlink() and not trouble):
            return f"{trouble.cause} {CONDA}" if trouble else None
        venv = own_path(folder, ".venv") if trouble else venv
        if trouble and trouble.kind == "packages":
            install(venv, requirements, pip=True)
            done = "Installed the course's packages in .venv."
        elif trouble and trouble.kind not in ("damaged", "launcher"):
            done = _make_anew(folder, requirements)
        # uv links each file to its cache, so the cache may share the damage.
        for cache in (True, False):
            if (
                trouble
                and (trouble := venv_trouble(venv, requirements))
                and trouble.pins
            ):
                reinstall(venv, list(trouble.pins), cache=cache)
                done = done or f"Installed {', '.join(trouble.pins)} again in .venv."
        programs = venv_python(venv).parent
        before = launched(programs)
        write_launcher(programs)
        if launched(programs) != before:
            done = done or "The `labs` in .venv now runs this copy of the course."
        if trouble and (trouble := venv_trouble(venv, requirements)):
            raise LabsError(
                f".venv is still not right. {trouble.cause} Move it away, then run:\n"
                "  labs reset --venv"
            )
        return done


def _make_anew(folder: Path, requirements: Path) -> str:
    """The old one may hold packages or files of the learner's, so it is kept."""
    venv = folder / ".venv"
    if not venv.exists():
        make_venv(venv, requirements, pip=True)
        return "Made a new .venv."
    names = (f".labs/old-venvs/{number}" for number in count(1))
    old = next(name for name in names if not (folder / name).exists())
    try:
        own_path(folder, old).parent.mkdir(exist_ok=True)
        venv.rename(folder / old)
    except OSError as error:
        raise LabsError(
            f"Cannot move the broken .venv: {error.strerror}. Close the programs "
            "that use it, then run the same command again."
        ) from None
    try:
        make_venv(venv, requirements, pip=True)
    except BaseException:
        shutil.rmtree(venv, ignore_errors=True)
        (folder / old).rename(venv)
        raise
    return f"Moved the old .venv to {old}, which you may delete. Made a new .venv."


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


def _key(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _release(version: str) -> str:
    """A pin of 2.1 is met by 2.1.0."""
    return re.sub(r"(\.0)+$", "", version)
