"""`labs check`: run the course's checks on the learner's answers."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from labs.checks.pytest_process import standing_by
from labs.runtime.envs import venv_python


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[EXERCISE]", help="Default: all of this lesson's."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again each time you save a file.")
    ] = False,
) -> None:
    """Check your answers, with the course's own copy of each check."""
    with ExitStack() as stack:
        # The project's Python starts now, and gets ready while the rest of labs loads.
        here, standbys = Path.cwd().resolve(), []
        for folder in [] if watch else [here, *here.parents]:
            if (folder / ".labs/progress.json").is_file():
                python = venv_python(folder / ".venv")
                standbys.append(stack.enter_context(standing_by(python, folder)))
                break
        from labs.checks.verdicts import check_answers, watch_answers
        from labs.project.workspace import find_workspace

        if watch:
            watch_answers(find_workspace(), name)
        elif not check_answers(find_workspace(), name, standbys):
            raise typer.Exit(1)
