"""The command line. Each file in commands/ is one command."""

import argparse
import importlib
import io
import pkgutil
import sys

from guarded_host import commands
from guarded_host.display import show
from resolver.errors import UserError


def main(argv: list[str]) -> int:
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if argv and argv[0] in names:
        names = argv[:1]  # The SDK is slow to import, and not every command needs it.
    parser = argparse.ArgumentParser(prog="python -m guarded_host")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = importlib.import_module(f"guarded_host.commands.{name}")
        summary = module.__doc__
        command = choices.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(main=module.main)
    args = parser.parse_args(argv or ["--help"])
    try:
        status: int = args.main(args)
    except UserError as error:
        show(str(error), sys.stderr)
        return 2
    return status


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A server may send characters that this terminal cannot show.
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(main(sys.argv[1:]))
