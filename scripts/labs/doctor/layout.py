"""Faults in which files a folder has, and in where they are."""

import re
import sys
from collections.abc import Iterator
from pathlib import PurePosixPath

from labs.curriculum.course import PROJECT
from labs.curriculum.steps import same_text, sources_at
from labs.doctor.findings import Finding, reset_files, some
from labs.output import quoted
from labs.project.baseline import read_given
from labs.project.inventory import Inventory, is_under
from labs.project.locating import open_for_repair
from labs.project.progress import PROGRESS, read_progress
from labs.project.workspace import Workspace, shown
from labs.runtime.envs import PIN, requirements_text
from labs.storage.backups import backup_numbers, is_unfinished, read_backup
from labs.storage.versioned import DamagedError

# Packages that arrive with the pinned ones, or that the live model needs.
ALSO_IMPORTED = {"dotenv", "openai", "pluggy", "pydantic_core", "typing_extensions"}


def record_findings(inventory: Inventory) -> Iterator[Finding]:
    """Damaged progress, a command that was stopped, or a course that has changed."""
    workspace = inventory.workspace
    folder = workspace.folder
    try:
        read_progress(folder)
    except DamagedError:
        yield Finding(
            code="progress-damaged",
            symptom="Most labs commands refuse to run.",
            cause=f"{PROGRESS} is damaged.",
            advice="Start a new record at the lesson that your code is at:",
            commands=[reset_files([PROGRESS])],
        )
    last = max(backup_numbers(folder), default=0)
    if is_unfinished(folder, last):
        yield Finding(
            code="interrupted",
            symptom="Only some of the files were changed.",
            cause="A labs command was stopped part way. Your files are in its backup.",
            advice="Run it again:",
            commands=[read_backup(folder, last).reason],
        )
    given = read_given(workspace.course, workspace.step, folder)
    fixed = [
        path
        for path in given
        if not same_text(given[path], inventory.solved.get(path))
        and not same_text(inventory.read(path), inventory.solved.get(path))
    ]
    if fixed:
        fixed += sorted(set(inventory.solved) - set(given) - set(inventory.present))
        yield Finding(
            code="course-updated",
            symptom="Your output may differ from the page.",
            cause=f"The course has changed since you got your files: {some(fixed)}.",
            advice="Take its fixes. Your work stays:",
            commands=["labs update"],
            paths=fixed,
            fault=False,
        )


def old_layout_finding() -> Finding:
    """For a project whose files are where an earlier release had them."""
    return Finding(
        code="course-updated",
        symptom="The lessons and checks do not fit your files.",
        cause="This project is from an earlier release of the course.",
        advice="Update it. Your work stays:",
        commands=["labs update"],
    )


def copy_findings(inventory: Inventory) -> Iterator[Finding]:
    """A snapshot or a lab that was copied into the folder."""
    for folder, track in inventory.copies.items():
        if folder in inventory.nested:
            empty = not set(inventory.solved) & set(inventory.present)
            step = PurePosixPath(folder).name
            step = step if step in track.steps else "STEP"
            yield Finding(
                code="nested-snapshot",
                symptom="You copied a snapshot, but Python does not use its files.",
                cause=f"The copy is inside this folder, as {folder}/. That happens "
                "when the target of `cp -R` already exists.",
                advice="Put that snapshot in its place. The inner copy is backed up:"
                if empty
                else f"To go to that snapshot, run `labs reset {step}`. To stay where "
                "you are, move the inner copy into a backup:",
                commands=["labs reset" if empty else reset_files([folder])],
                paths=[folder, *(inventory.solved if empty else ())],
            )
        elif track.is_lab:
            yield Finding(
                code="lab-misplaced",
                symptom=f"The lab {track.name} is not where the lessons expect it.",
                cause=f"It is inside this folder, as {folder}/. It belongs beside it.",
                advice=f"Move it out. If ../{track.name} is already there, rename that "
                f"first. In {inventory.workspace.folder.name}, run:",
                commands=[f"mv {quoted(folder)} ../{track.name}"],
                paths=[folder],
            )


def place_findings(inventory: Inventory) -> Iterator[Finding]:
    """The folder is itself a nested copy, or a lab with no project beside it."""
    workspace = inventory.workspace
    course, folder, track = workspace.course, workspace.folder, workspace.track
    outer = open_for_repair(course, folder.parent)
    if outer and outer.track.name == track.name:
        yield Finding(
            code="nested-snapshot",
            symptom="Your earlier work is not here.",
            cause=f"You are in {folder.name}/, a copy inside {outer.folder.name}/.",
            advice="Go up to the real folder, and check that:",
            commands=[f"cd {shown(outer.folder)}", "labs doctor"],
        )
    elif _needs_project(inventory) and not _has_project(workspace):
        yield Finding(
            code="lab-misplaced",
            symptom=f"The lab says: Cannot find the project {PROJECT}.",
            cause="It is inside your project, and belongs beside it."
            if outer
            else "Your project is not beside this folder, or it has another name.",
            advice="Move this folder so that the two are side by side, or set the "
            "variable RESOLUTION_WORKFLOW to your project's folder. After a move, "
            "fix the environment:",
            commands=["labs reset --venv"],
        )


def _needs_project(inventory: Inventory) -> bool:
    workspace = inventory.workspace
    own_copy = any((workspace.folder / name).is_dir() for name in workspace.track.keeps)
    looks = any(b"RESOLUTION_WORKFLOW" in text for text in inventory.solved.values())
    return workspace.track.is_lab and looks and not own_copy


def _has_project(workspace: Workspace) -> bool:
    return (workspace.place_of(workspace.course.project) / "resolver").is_dir()


def mixed_findings(inventory: Inventory) -> Iterator[Finding]:
    """Files that are, word for word, those of another step."""
    workspace, origins = inventory.workspace, dict[str, str]()
    differing = {
        path: content
        for path in sorted(inventory.elsewhen | set(inventory.solved))
        if not same_text(content := inventory.read(path), inventory.solved.get(path))
        and not path.endswith(".md")
    }
    for step in workspace.track.steps:
        for path, source in sources_at(workspace.course, step).items():
            if path in differing and same_text(differing[path], source.read_bytes()):
                origins.setdefault(path, step)
    if origins:
        names = [f"{path} (from {step})" for path, step in origins.items()]
        yield Finding(
            code="mixed-snapshots",
            symptom="Your files do not belong together.",
            cause=f"The folder is nearest to {workspace.step}, but has {some(names)}.",
            advice="Bring them to that step, or choose one with `labs reset STEP`:",
            commands=[reset_files(list(origins))],
            paths=list(origins),
        )


def missing_findings(inventory: Inventory, explained: set[str]) -> Iterator[Finding]:
    """Files of the step that are gone. Hidden files and pages break nothing."""
    missing = [
        path
        for path in [*inventory.solved, *inventory.lost]
        if not (
            path.startswith(".") or path.endswith(".md") or is_under(path, *explained)
        )
        and not (inventory.workspace.folder / path).is_file()
    ]
    if missing:
        yield Finding(
            code="missing-files",
            symptom="An import fails, or fewer tests run than the page says.",
            cause=f"Missing: {some(missing)}.",
            advice="Get them back, with each answer of yours that has passed:",
            commands=[reset_files(missing)],
            paths=missing,
        )


def shadow_findings(inventory: Inventory) -> Iterator[Finding]:
    """A file that Python imports in place of a package."""
    workspace = inventory.workspace
    requirements = sources_at(workspace.course, workspace.step)["requirements.txt"]
    pinned = PIN.findall(requirements_text(requirements))
    names = {name.lower().replace("-", "_") for name in pinned} | ALSO_IMPORTED
    names |= sys.stdlib_module_names - set(sys.builtin_module_names)
    for path in inventory.strays:
        found = re.fullmatch(r"((?:tests/)?(\w+))(/__init__)?\.py", path)
        if found and found[2] in names:
            place = found[1] if found[3] else path
            yield Finding(
                code="shadowed-package",
                symptom=f"`import {found[2]}` fails, or gives the wrong thing.",
                cause=f"Python finds your {place} before the real {found[2]}.",
                advice="Give it another name, or move it into a backup:",
                commands=[reset_files([place])],
                paths=[place],
            )
