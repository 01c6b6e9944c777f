"""`labs reset`: put the course's files back, after a backup."""

from typing import Annotated

import typer

from labs.errors import LabsError
from labs.output import confirm, say
from labs.plan import apply_plan, own_path
from labs.survey import files_in
from labs.workspace import find_workspace


def command(
    data: Annotated[bool, typer.Option("--data", help="Only the data.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Reset the practice data. Whatever that changes is backed up first."""
    folder = find_workspace().folder
    own_path(folder, "work")
    if not confirm("Reset the practice data? It is backed up.", yes):
        raise LabsError("Nothing was changed. To go ahead, add --yes.")
    apply_plan(folder, dict.fromkeys(files_in(folder, "work")), "labs reset --data")
    say("The practice data is as new. Your code is unchanged.")
    say("Any earlier data is in a backup: see `labs undo --list`.")
