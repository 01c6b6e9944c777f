"""Arguments and options that mean the same in several commands."""

from typing import Annotated

import typer

Step = Annotated[
    str | None,
    typer.Argument(
        metavar="[STEP]", help="A snapshot or a lesson. Default: where you are."
    ),
]
OnlyFiles = Annotated[
    list[str] | None,
    typer.Option("--file", metavar="F", help="Only this file or folder."),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="List the changes, and make none.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
