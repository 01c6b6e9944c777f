"""The command line. Each file in commands/ is one command."""

import argparse
import errno
import gc
import importlib
import io
import os
import pkgutil
import sqlite3
import sys

from resolver import commands
from resolver.display import plain
from resolver.errors import UserError


def build_parser(argv: list[str]) -> argparse.ArgumentParser:
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if argv and argv[0] in names:
        names = argv[:1]  # Importing only what was asked for keeps start-up quick.
    parser = argparse.ArgumentParser(prog="python -m resolver")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = importlib.import_module(f"resolver.commands.{name}")
        summary = module.__doc__
        command = choices.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print JSON")
        command.set_defaults(main=module.main)
    return parser


def main(argv: list[str]) -> int:
    args = build_parser(argv).parse_args(argv or ["--help"])
    try:
        status: int = args.main(args)
        sys.stdout.flush()
    except UserError as error:
        return fail(str(error), status=2)
    except TimeoutError as error:
        return fail(f"{error} Run the command again.", status=1)
    except (FileExistsError, PermissionError) as error:
        advice = "Rename it, or run the command in a folder that you can write to."
        return fail(f"Cannot use {error.filename}: {error.strerror}.\n{advice}", 2)
    except OSError as error:
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        # A reader such as `head` has closed the pipe. Windows calls that EINVAL.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except UnicodeEncodeError as error:
        return fail(f"{error.object[:80]!a} is not valid text. Type it again.", 2)
    except KeyboardInterrupt:
        return fail("Stopped.", status=130)
    except sqlite3.DatabaseError as error:
        advice = "Close any program that has it open, or rename work/ to start afresh."
        return fail(f"Cannot use a database in work/: {error}.\n{advice}", status=2)
    return status


def fail(message: str, status: int) -> int:
    print(*map(plain, message.splitlines()), sep="\n", file=sys.stderr)
    return status


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A ticket may hold characters that this terminal cannot show.
        sys.stdout.reconfigure(errors="backslashreplace")
    exit_status = main(sys.argv[1:])
    gc.freeze()  # Saves time: Python would search for garbage on its way out.
    sys.exit(exit_status)
