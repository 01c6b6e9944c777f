"""Faults outside the code: the environment, and the databases in `work/`."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from labs.curriculum.steps import sources_at
from labs.doctor.findings import Finding
from labs.project.inventory import Inventory, is_under
from labs.project.workspace import Workspace, shown
from labs.runtime.envs import is_conda, venv_python
from labs.runtime.venvs import CONDA, venv_trouble

SYMPTOMS = {
    "missing": "Python cannot find pytest or the course's other packages.",
    "moved": "Activating .venv has no effect, or its programs do not start.",
    "broken": "The programs in .venv do not start.",
    "python": "The course's code fails on this Python.",
    "packages": "An import fails, or your output differs from the page.",
    "damaged": "An import of a package fails.",
    "launcher": "`labs` does not start.",
    "conda": "The course's code may fail in this environment.",
}


def venv_findings(workspace: Workspace) -> Iterator[Finding]:
    """A `.venv` that is missing, broken or not active."""
    venv = workspace.folder / ".venv"
    requirements = sources_at(workspace.course, workspace.step)["requirements.txt"]
    if not venv.exists():
        other = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
        if os.environ.get("LABS_CACHED_ENVS") == "1":
            return
        if other and not venv_trouble(Path(other), requirements):
            return  # They keep their environment somewhere else, and it is right.
    conda = is_conda(venv)
    if trouble := venv_trouble(venv, requirements):
        yield Finding(
            code=f"venv-{trouble.kind}",
            symptom=SYMPTOMS[trouble.kind],
            cause=trouble.cause,
            advice=CONDA
            if conda
            else "Fix the environment. Your files stay as they are:",
            commands=[] if conda else ["labs reset --venv"],
        )
        return
    python = shutil.which("python")
    if (
        not python
        or Path(python).parent.resolve() != venv_python(venv).parent.resolve()
    ):
        activate = "Scripts/Activate.ps1" if os.name == "nt" else "bin/activate"
        verb = "&" if os.name == "nt" else "source"
        yield Finding(
            code="venv-inactive",
            symptom="In this terminal, `python` may not find the course's packages.",
            cause="This folder's .venv is not active.",
            advice="Activate it:",
            commands=[
                "conda activate ./.venv"
                if conda
                else f"{verb} {shown(venv / activate)}"
            ],
            fault=False,
        )


def database_findings(inventory: Inventory) -> Iterator[Finding]:
    """A database that is locked or damaged."""
    for path in inventory.present:
        if not (is_under(path, "work") and path.endswith(".db")):
            continue
        place = inventory.workspace.folder / path
        if _is_locked(place):
            yield Finding(
                code="database-locked",
                symptom="A command waits, then says that the database is locked.",
                cause=f"Another program is using {path}.",
                advice="Close your database viewer, and stop any run or server in "
                "another terminal. Then check again:",
                commands=["labs doctor"],
                paths=[path],
            )
        elif _is_damaged(place):
            yield Finding(
                code="database-damaged",
                symptom="A command says that it cannot use a database.",
                cause=f"{path} is damaged.",
                advice="work/ is the only record of what the shop has paid. If you "
                "have a copy of all of it, put that back. If not, set it aside in a "
                "backup, and begin with no runs or refunds:",
                commands=["labs reset --data"],
                paths=[path],
            )


def _is_locked(place: Path) -> bool:
    """Ask for the lock, and write nothing.

    The first try is read-only. It fails on a journal that a crash left, which the
    second try would play back into the file.
    """
    if not place.stat().st_size or Path(f"{place}-wal").exists():
        return False
    try:
        for mode, statement in (
            ("ro", "PRAGMA schema_version"),
            ("rw", "BEGIN EXCLUSIVE"),
        ):
            address = f"{place.as_uri()}?mode={mode}"
            with closing(sqlite3.connect(address, uri=True, timeout=0.3)) as db:
                db.execute(statement)
    except sqlite3.Error as error:
        return error.sqlite_errorname == "SQLITE_BUSY"
    return False


def _is_damaged(place: Path) -> bool:
    """Check a copy, with its journal."""
    with tempfile.TemporaryDirectory() as scratch:
        for ending in ("", "-journal", "-wal"):
            if Path(f"{place}{ending}").is_file():
                shutil.copyfile(f"{place}{ending}", Path(scratch, f"copy{ending}"))
        try:
            with closing(sqlite3.connect(Path(scratch, "copy"))) as db:
                return db.execute("PRAGMA quick_check").fetchall() != [("ok",)]
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            return True
