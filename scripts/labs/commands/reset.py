"""`labs reset`: put the course's files back, after a backup."""

from typing import Annotated

import typer

from labs.changes.new import how_to_enter
from labs.changes.preview import name_own_work, shortened
from labs.changes.reset import (
    Reset,
    apply_reset,
    plan_data,
    plan_files,
    plan_reset,
    step_here,
)
from labs.curriculum.steps import requirements_at
from labs.errors import LabsError
from labs.options import DryRun, OnlyFiles, Step, Yes
from labs.output import agree, say, say_next
from labs.project.inventory import open_builds
from labs.project.locating import find_for_repair, typed
from labs.project.workspace import Workspace
from labs.runtime.envs import is_conda
from labs.runtime.venvs import CONDA, fix_venv, venv_trouble


def command(
    step: Step = None,
    files: OnlyFiles = None,
    data: Annotated[bool, typer.Option("--data", help="Only the data.")] = False,
    venv: Annotated[bool, typer.Option("--venv", help="Only .venv.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Put the course's files back. Whatever that changes is backed up first."""
    if data + venv + bool(step or files) > 1:
        raise LabsError("--data and --venv each go alone, with no STEP and no --file.")
    workspace = find_for_repair()
    step = step_here(workspace, step)
    if venv:
        if not _environment(workspace, step, dry_run):
            say("Nothing is wrong with .venv.")
        return
    if data:
        reset = plan_data(workspace)
    else:
        reset = (
            plan_files(workspace, step, files) if files else plan_reset(workspace, step)
        )
    if reset.kept:
        say(f"Your passed Builds stay: {', '.join(reset.kept)}.")
    if reset.dropped:
        say(
            "No version of these Builds was seen to pass with the course's files, so "
            f"they get the course's answer: {', '.join(reset.dropped)}."
        )
    if dry_run:
        say("\n".join(reset.lines()) or "No file would change.")
        name_own_work(workspace, reset.plan)
        if not (data or files):
            _environment(workspace, step, dry_run)
        say("This was a dry run. Nothing was changed.")
    elif data:
        agree("Reset the practice data? It is backed up.", yes)
        apply_reset(reset)
        say("The practice data is as new. Your code is unchanged.")
        say("Any earlier data is in a backup: see `labs undo --list`.")
    else:
        _files(reset, step or workspace.step, yes)
        if not files:
            _finish(workspace, step)


def _files(reset: Reset, step: str, yes: bool) -> None:
    if lines := reset.lines():
        say(f"The plan for {reset.workspace.folder.name}, from the files of {step}:")
        say(shortened(lines))
        name_own_work(reset.workspace, reset.plan)
    if lines or step != reset.workspace.step:
        agree("Go ahead? Your files are backed up first.", yes)
    backup = apply_reset(reset)
    if backup and lines:
        saved = any(
            c.before and not c.path.startswith(".labs/") for c in backup.changes
        )
        say(f"Done. Your versions are in {backup.files}." if saved else "Done.")
        say(f"To take this back:\n  {typed('labs undo')}")
    else:
        rest = "apart from your Builds, " if reset.kept else ""
        say(f"No file of the project had to change: {rest}they are as at {step}.")


def _finish(workspace: Workspace, step: str | None) -> None:
    _environment(workspace, step, dry_run=False)
    if not step and (left := open_builds(workspace)):
        say_next(f"do the exercise again, then run `labs check {left[0].id}`.")
    elif count := workspace.course.tests_at(step or workspace.step):
        say_next(f"run `python -m pytest`, and expect {count} passed.")


def _environment(workspace: Workspace, step: str | None, dry_run: bool) -> bool:
    """Fix `.venv` if it needs that. Return whether it did."""
    folder = workspace.folder
    requirements = requirements_at(workspace.course, step or workspace.step)
    if dry_run:
        if trouble := venv_trouble(folder / ".venv", requirements):
            own = trouble.kind == "conda"
            say(f"{trouble.cause} {CONDA if own else 'A reset would fix that.'}")
        return bool(trouble)
    if done := fix_venv(folder, requirements):
        conda = is_conda(folder / ".venv")
        say(done if conda else f"{done} Activate it:\n{how_to_enter(folder)}")
    return bool(done)
