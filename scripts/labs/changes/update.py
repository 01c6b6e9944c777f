"""Work out how to take a newer course's files, and keep the learner's work."""

from dataclasses import dataclass

from labs.changes.carry import Carried, Changes, best_of, carry, try_out
from labs.changes.reset import remove_emptied
from labs.changes.start import copies_of_blended
from labs.curriculum.course import builds
from labs.curriculum.moves import Imports, read_moves
from labs.curriculum.steps import Files, files_at, same_text
from labs.curriculum.todos import find_function, with_function, with_todo
from labs.project.baseline import given_after, read_given
from labs.project.inventory import Inventory, is_under, open_builds
from labs.project.syntax import syntax_error
from labs.project.workspace import Workspace
from labs.storage.backups import Backup
from labs.storage.files import read_file
from labs.storage.listing import Stamps, stamps
from labs.storage.plan import apply_plan


@dataclass
class Update:
    """A plan, with what the learner should be told about it."""

    plan: Changes
    carried: Carried
    gone: list[str]  # imports of theirs that the course no longer offers
    unrecorded: bool  # whether it is unknown how some lost file began
    seen: Stamps


def is_outdated(workspace: Workspace) -> bool:
    """Whether the course has changed the files that the learner was given."""
    inventory = Inventory(workspace)
    given = read_given(workspace.course, workspace.step, workspace.folder)
    return has_old_layout(workspace) or any(
        not same_text(was, now := inventory.solved.get(path))
        and not same_text(inventory.read(path), now)
        for path, was in given.items()
    )


def has_old_layout(workspace: Workspace) -> bool:
    """Whether a file of the course is still where an earlier release had it."""
    inventory = Inventory(workspace)
    return any(new in inventory.solved for new in _moving(inventory).values())


def plan_update(workspace: Workspace, trial: bool = True) -> Update:
    """Bring the folder's own step up to date. Progress and `work/` do not change.

    With no `trial`, none of the learner's code is run.
    """
    course, folder, step = workspace.course, workspace.folder, workspace.step
    seen, inventory, moves = stamps(folder), Inventory(workspace), read_moves(course)
    moving, theirs = _moving(inventory), inventory.expected
    given = read_given(course, step, folder)
    base = {moving.get(path, path): text for path, text in given.items()}
    if has_old_layout(workspace):
        base = dict.fromkeys(moves.removed, b"") | base
    for exercise in open_builds(workspace):  # A to-do must not take in the answer.
        for path, name in exercise.functions:
            if find_function(base.get(path, b""), name):
                base[path] = with_todo(base[path], name, exercise)
    moved = {new: read_file(folder, old) for old, new in moving.items()}
    mine = {path: read_file(folder, path) for path in base | theirs} | moved
    reached = builds(workspace.track.lessons[: workspace.done])
    project = files_at(course, course.last_step) if workspace.track.is_lab else {}
    imports = Imports(moves, project | theirs, base.keys() - theirs.keys())
    came_from = {new: old for old, new in moving.items()}
    gone: dict[str, list[str]] = {}

    def attempt(blend: bool) -> Carried:
        carried = carry(base, mine, theirs, reached, blend)
        files = carried.files = dict.fromkeys(moving) | moved | carried.files
        for path, text in _own_code(inventory, files).items():
            fixed, gone[path] = imports.fixed(text, path, came_from.get(path, path))
            files |= {path: fixed} if fixed != text else {}
        own = inventory.own_builds or any("::" in place for place in carried.kept)
        if trial and files and own:
            carried.trial = try_out(workspace, step, files | _solved(inventory, files))
        return carried

    carried = best_of(attempt)
    plan = carried.files | {
        path: check
        for path, check in inventory.checks.items()
        if not same_text(read_file(folder, path), check)
    }
    plan |= copies_of_blended(workspace, carried, plan)
    plan |= given_after(course, step, folder)
    unrecorded = any(not base.get(path) for path in carried.lost if "::" not in path)
    for old, new in moving.items():  # The backup has each file at its old path.
        carried.lost = [place.replace(new, old) for place in carried.lost]
    lacking = [f"{path} imports {name}" for path in gone for name in gone[path]]
    return Update(plan, carried, lacking, unrecorded, seen)


def apply_update(workspace: Workspace, update: Update) -> Backup | None:
    """Back up, make the changes, and remove the folders that this leaves empty."""
    backup = apply_plan(workspace.folder, update.plan, "labs update", seen=update.seen)
    remove_emptied(workspace.folder, [p for p, new in update.plan.items() if not new])
    return backup


def _moving(inventory: Inventory) -> dict[str, str]:
    """Each file that belongs somewhere else today, if that place is free."""
    moves = read_moves(inventory.workspace.course)
    places = {path: moves.new_path(path) for path in inventory.present}
    return {old: new for old, new in places.items() if new not in places}


def _own_code(inventory: Inventory, files: Changes) -> Files:
    """The Python files that will not be the course's own, as they will be."""
    keeps = inventory.workspace.track.keeps
    paths = [p for p in {*inventory.present, *files} if p.endswith(".py")]
    return {
        path: text
        for path in sorted(paths)
        if (text := files[path] if path in files else inventory.read(path))
        and not (is_under(path, *keeps, *inventory.copies) or path in inventory.checks)
        and not inventory.is_anothers(path)
        and not same_text(text, inventory.expected.get(path))
        and not syntax_error(path, text)
    }


def _solved(inventory: Inventory, files: Changes) -> Files:
    """The files of the open Builds, with the course's answers, for a fair trial."""
    solved: Files = {}
    for exercise in open_builds(inventory.workspace):
        for path, name in exercise.functions:
            text = solved.get(path) or files.get(path) or inventory.read(path) or b""
            solved[path] = with_function(text, name, inventory.solved[path])
    return solved
