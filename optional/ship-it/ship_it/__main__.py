"""Run the service, or give it an operator's command."""

import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress

from resolver.cli import options
from resolver.errors import UserError
from ship_it import commands
from ship_it.settings import practice_settings, read_settings
from ship_it.store.opening import open_store

NEEDS_A_NAME = {"sign-out": "a person's name or `sub`", "erase": "a customer's ID"}


def serve(args: Namespace) -> None:
    settings = None if args.dev else read_settings()

    from ship_it.dev.help_desk import help_desk  # A command needs no web server.
    from ship_it.dev.practice import practice_app
    from ship_it.web.app import build_app
    from ship_it.web.server import listen, server_for
    from ship_it.workers.dispatch import working

    # A system that asks us to end gets what Ctrl+C gets: turns finish first.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(args.host, args.port) as door, ExitStack() as stack:
        if settings is None:
            desk = stack.enter_context(help_desk())
            settings = practice_settings(door.getsockname()[1], help_desk_url=desk.url)
        store = open_store(settings)
        app = practice_app(store, with_tickets=True) if args.dev else build_app(store)
        with working(store):
            print(f"Open {settings.url('/')} (Ctrl+C ends it)", flush=True)
            if args.dev:
                print(f"The mock help desk is at {settings.help_desk_url}", flush=True)
            server_for(app).run([door])


def operate(args: Namespace) -> None:
    store = open_store(practice_settings(args.port) if args.dev else read_settings())
    who = f"{options.decider(args)} (terminal)"
    if args.command == "erase":
        commands.erase_customer(store, args.name, who)
    elif args.command == "sign-out":
        commands.sign_out(store, args.name, who)
    else:
        commands.turn_switch(store, args.command == "stop", who)


def main() -> None:
    parser = ArgumentParser(prog="python -m ship_it", description=__doc__)
    parser.add_argument("command", nargs="?", choices=["stop", "go", *NEEDS_A_NAME])
    parser.add_argument(
        "name", nargs="?", help="whom to sign out, or whose text to erase"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--dev", action="store_true", help="practise, on this machine")
    where.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    parser.add_argument("--port", type=int, default=8000)
    options.add_decider(parser)
    args = parser.parse_intermixed_args()
    if bool(args.name) != (args.command in NEEDS_A_NAME):
        parser.error(
            f"{args.command} takes {NEEDS_A_NAME.get(args.command, 'no name')}"
        )
    (operate if args.command else serve)(args)


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
