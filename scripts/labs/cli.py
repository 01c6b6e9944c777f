"""The `labs` command: find each subcommand by its file, and show errors plainly."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from labs import commands
from labs.errors import LabsError

# Who uses each command, in the order that they meet it. Maintainers use the rest.
USERS = {
    "For learners": "new list status start check hint solution model import handin",
    "When a project is broken, or the course is newer": "doctor diff reset undo update",
    "For instructors": "class bundle",
}
GONE = (
    "Cannot find {}. If it was there a moment ago, another program is changing that "
    "folder: run the same command again."
)


class ByUser(TyperGroup):
    """Lists the commands under who uses them."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Write one section of the help for each kind of user."""
        left, width = dict(self.commands), max(map(len, self.commands))
        groups = {
            title: {name: left.pop(name) for name in names.split() if name in left}
            for title, names in USERS.items()
        }
        for title, group in (groups | {"For maintainers": left}).items():
            with formatter.section(title):
                formatter.write_dl(
                    (name.ljust(width), command.get_short_help_str(200))
                    for name, command in group.items()
                )


def command_modules() -> dict[str, str]:
    """Map each command to its module. `class_.py` is the command `class`."""
    return {
        module.name.rstrip("_").replace("_", "-"): f"labs.commands.{module.name}"
        for module in pkgutil.iter_modules(commands.__path__)
    }


def build_app(only: str | None = None) -> typer.Typer:
    """Build the program. If `only` names a command, no other one is imported."""
    app = typer.Typer(
        cls=ByUser,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @app.callback()
    def labs() -> None:
        """Boundary Labs: make your project, start a lesson, check your answer."""

    modules = command_modules()
    for name in [only] if only in modules else modules:
        module = importlib.import_module(modules[name])
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name, **getattr(module, "SETTINGS", {}))(module.command)
    return app


def main() -> None:
    """Run the command line. Exit 0: good, 1: a check failed, 2: a refusal."""
    atexit.register(gc.freeze)  # Looking for garbage on the way out only takes time.
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Keep our lines in order with a child's, and survive a narrow code page.
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="labs")
    except MemoryError:
        print("Out of memory. Move any huge file out of your code.", file=sys.stderr)
        sys.exit(2)
    except (LabsError, OSError) as error:
        from labs.output import wrap

        gone = isinstance(error, FileNotFoundError) and error.filename
        print(wrap(GONE.format(gone) if gone else str(error)), file=sys.stderr)
        sys.exit(2)
