"""`labs update`: take the fixes of a newer course, and keep the learner's work."""

from labs.changes.carry import tell
from labs.changes.preview import plan_lines, shortened
from labs.changes.update import apply_update, is_outdated, plan_update
from labs.curriculum.steps import requirements_at
from labs.errors import LabsError
from labs.options import DryRun, Yes
from labs.output import agree, confirm, say, say_next
from labs.project.locating import typed
from labs.project.workspace import Workspace, find_workspace, shown
from labs.runtime.venvs import fix_venv
from labs.storage.backups import next_backup


def command(
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """After you update the course, take its fixes. Your work and progress stay."""
    here = find_workspace()
    project = here.beside(here.course.project)
    if here.track.project and project and not dry_run:
        offer_update(project, yes)  # A lab runs on the project's code.
    if _update(here, dry_run, yes):
        say_next(f"check the result.\n  {typed('labs doctor')}")


def offer_update(workspace: Workspace, yes: bool) -> None:
    """For a command that needs today's files: update the folder, or refuse to go on."""
    if not is_outdated(workspace):
        return
    say(f"The course has changed since {workspace.folder.name} got its files.")
    if not confirm("Update it first? Your work stays.", yes):
        place = shown(workspace.folder)
        raise LabsError(
            f"Nothing was changed. First run this{f' in {place}' * (place != '.')}, "
            f"which keeps your work:\n  {typed('labs update')}"
        )
    _update(workspace, dry_run=False, yes=True)
    say()


def _update(workspace: Workspace, dry_run: bool, yes: bool) -> bool:
    """Return whether any file of the project changed."""
    folder, update = workspace.folder, plan_update(workspace)
    if broken := update.carried.unreadable:
        raise LabsError(
            f"Nothing was changed, because of a syntax error in: {', '.join(broken)}. "
            "Fix that, or take the course's file with `labs reset --file FILE`. Then "
            "run `labs update` again."
        )
    if lines := plan_lines(folder, update.plan):
        say(f"The course's fixes to {workspace.step}:")
        say("\n".join(lines) if dry_run else shortened(lines))
    elif not update.carried.behind:
        say("You have every fix that is in your copy of the course.")
    if update.unrecorded:
        say(
            "There is no record of how some files began, so your changes to them "
            "cannot be told from the course's. Only your Builds stay in those."
        )
    tell(update.carried, next_backup(folder))
    if update.gone:
        heading = "The course no longer has these, so change your code that uses them:"
        say("\n  ".join([heading, *update.gone]))
    if dry_run:
        say("This was a dry run. Nothing was changed.")
        return False
    if lines:
        agree("Go ahead? Your files are backed up first.", yes)
    if (backup := apply_update(workspace, update)) and lines:
        say(f"Done. The files as they were are in {backup.files}.")
    requirements = requirements_at(workspace.course, workspace.step)
    if (folder / ".venv").exists() and (done := fix_venv(folder, requirements)):
        say(done)
    return bool(lines)
