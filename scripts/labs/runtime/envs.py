"""Make Python environments with uv. This file needs only the standard library."""

import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from labs.errors import LabsError
from labs.storage.locks import locked

SCRIPTS = Path(__file__).resolve().parents[2]
WHEELS = "wheels"  # the folder in which `labs bundle` puts packages
INCLUDE = re.compile(r"^-r\s+(\S+).*$", re.MULTILINE)
PIN = re.compile(r"^([\w.-]+)(?:\[.*\])?==[^;\n]*$", re.MULTILINE)


def cache_folder() -> Path:
    """The tool's folder in the user's cache. LABS_CACHE overrides it."""
    if chosen := os.environ.get("LABS_CACHE"):
        return Path(chosen).resolve()
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local"
    elif sys.platform == "darwin":
        base = Path.home() / "Library/Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base) / "boundary-labs"


def is_conda(venv: Path) -> bool:
    """Whether conda made this environment. The tool never changes such a one."""
    return (venv / "conda-meta").is_dir()


def venv_python(venv: Path) -> Path:
    """Where an environment keeps its Python."""
    if sys.platform == "win32":
        return venv / ("python.exe" if is_conda(venv) else "Scripts/python.exe")
    return venv / "bin/python"


def make_venv(venv: Path, *requirements: Path, pip: bool = False) -> Path:
    """Make a new environment from requirements files, and return its Python."""
    options = ["--no-project", "--python", sys.executable]
    _run([find_uv(), "--quiet", "venv", *options, str(venv)])
    if requirements:
        install(venv, *requirements, pip=pip)
    return venv_python(venv)


def install(venv: Path, *requirements: Path, pip: bool = False) -> None:
    """Install requirements files into an environment, and pip too if asked."""
    wanted = [word for path in requirements for word in ("-r", str(path))]
    _install(venv_python(venv), wanted + (["pip"] if pip else []))


def install_editable(venv: Path, project: Path) -> None:
    """Let an environment import a project from its folder. Nothing is downloaded."""
    _install(venv_python(venv), ["--no-deps", "--editable", str(project)])


def reinstall(venv: Path, pins: list[str], *, cache: bool) -> None:
    """Install these packages again, over their damaged files."""
    wanted = ["--force-reinstall", "--no-deps", *pins]
    _install(venv_python(venv), wanted + ([] if cache else ["--no-cache-dir"]))


def has_packages(venv: Path, requirements: str) -> bool:
    """Whether the environment has each pinned package, in any version."""
    found = [
        *venv.glob("lib/*/site-packages/*.dist-info"),
        *venv.glob("Lib/site-packages/*.dist-info"),
    ]
    names = {path.name.split("-")[0].lower() for path in found}
    pinned = (re.sub(r"[-.]", "_", name).lower() for name in PIN.findall(requirements))
    return venv_python(venv).exists() and names.issuperset(pinned)


def cached_python(*requirements: Path) -> Path:
    """The Python of a shared environment with these requirements. Never alter it."""
    return cached_python_for("\n".join(map(requirements_text, requirements)))


def cached_python_for(text: str) -> Path:
    """The same, for the text of a requirements file. Comments and order don't count."""
    lines = {line.split(" #")[0].strip() for line in text.splitlines()}
    pins = "\n".join(sorted(line for line in lines if line and line[0] != "#"))

    def build(venv: Path) -> None:
        listing = venv.with_suffix(".txt")
        listing.write_text(pins, encoding="utf-8")
        # It is used many times, so its packages are worth compiling.
        _install(make_venv(venv), ["--compile", "-r", str(listing)])

    return _cached(pins, build)


def requirements_text(path: Path) -> str:
    """A requirements file, with each `-r` line replaced by the file that it names."""
    return INCLUDE.sub(
        lambda line: requirements_text(path.parent / line[1]),
        path.read_text(encoding="utf-8-sig"),
    )


def find_uv() -> str:
    """The uv program: the tool's own, the user's, or one that pip fetches once."""
    if importlib.util.find_spec("uv"):
        from uv import find_uv_bin

        return find_uv_bin()
    if installed := shutil.which("uv"):
        return installed
    tool = requirements_text(SCRIPTS / "requirements.txt")
    pin = next(line for line in tool.splitlines() if line.startswith("uv=="))

    def build(venv: Path) -> None:
        _plain_venv(venv)
        _run([str(venv_python(venv)), "-m", "pip", "install", "--quiet", pin])

    return str(_cached(f"pip install {pin}", build).with_stem("uv"))


def _cached(content: str, build: Callable[[Path], None]) -> Path:
    key = hashlib.sha256(f"{sys.base_prefix}\n{sys.version}\n{content}".encode())
    venv = cache_folder() / "envs-v1" / key.hexdigest()[:16]
    ready, python = venv / "ready", venv_python(venv)
    if not (ready.exists() and python.exists()):
        with locked(venv.with_suffix(".lock")):
            if not (ready.exists() and python.exists()):
                if sys.stderr.isatty():
                    print("Installing packages (first use only)...", file=sys.stderr)
                shutil.rmtree(venv, ignore_errors=True)  # left by a stopped install
                build(venv)
                ready.touch()
    return python


def _plain_venv(venv: Path) -> None:
    _run([sys.executable, "-m", "venv", str(venv)])


def _install(python: Path, wanted: list[str]) -> None:
    """uv is quick. But only pip knows all of pip's settings, so it has the last try."""
    target = ["--python", str(python)]
    try:
        _run([find_uv(), "--quiet", "pip", "install", *target, *wanted])
    except LabsError as refusal:
        try:
            pip = [str(_cached("pip alone", _plain_venv)), "-m", "pip", "--quiet"]
            _run([*pip, "--retries", "1", *target, "install", *wanted])
        except LabsError:
            raise refusal from None


def _run(command: list[str]) -> None:
    # In a bundle, its own wheels come first. The network is for what they lack.
    wheels = SCRIPTS.parent / WHEELS
    offline = [*command, "--no-index", "--find-links", wheels.as_uri()]
    if "install" in command and wheels.is_dir() and not run_installer(offline):
        return
    if said := run_installer(command):
        raise LabsError(
            f"Cannot set up a Python environment. The installer said:\n{said}"
            "Fix the cause above, then run the same command again."
        )


def run_installer(command: list[str], folder: str | None = None) -> str | None:
    """Run uv, pip or npm. If it fails, return its last lines, indented."""
    from labs.runtime.pip_settings import uv_variables  # Most commands install nothing.

    done = subprocess.run(
        command,
        cwd=folder,
        env=uv_variables(),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    said = (done.stdout + done.stderr).strip().splitlines()[-12:] or ["nothing"]
    return "".join(f"  {line}\n" for line in said) if done.returncode else None
