"""`labs model`: set the project up for a real model, or run one on this computer."""

import os
import re
import signal
import sys
import time
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from labs.errors import LabsError
from labs.models.catalog import DEFAULT, MODELS, go_template
from labs.models.connecting import Connection, connect, refuse_obstacles
from labs.models.env_file import ADDRESS, KEY, read_env
from labs.models.providers import CHOICES, PROVIDERS, Provider, find_provider
from labs.models.servers import Program, Server, find_server, serving
from labs.models.weights import fetch_model, own_file
from labs.options import Yes
from labs.output import has_terminal, say, say_next
from labs.project.workspace import find_workspace

PORT = 8731
FIRST_RUN = "  python -m resolver run T-90103 --model live"


class Api(StrEnum):
    """The values of RESOLVER_API."""

    CHAT = "chat"
    RESPONSES = "responses"
    MESSAGES = "messages"


def command(
    provider: Annotated[
        str | None, typer.Argument(metavar="[PROVIDER]", help=f"One of {CHOICES}.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="NAME",
            help=f"The model's name. For local: {', '.join(MODELS)} or a GGUF file.",
        ),
    ] = None,
    key_stdin: Annotated[
        bool, typer.Option("--key-stdin", help="Read the key from standard input.")
    ] = False,
    api: Annotated[
        Api | None, typer.Option(help="What the endpoint speaks, if not the usual.")
    ] = None,
    constrained: Annotated[
        bool | None,
        typer.Option(
            "--constrained/--no-constrained",
            help="Allow one call or the answer a step. On for local.",
        ),
    ] = None,
    server: Annotated[
        Program | None, typer.Option(help="For local: the program that serves it.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help=f"For local: the port, if not {PORT}."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Set your project up for a real model. `local` downloads one and serves it."""
    workspace = find_workspace()
    folder = workspace.place_of(workspace.course.project)
    provider = provider or _ask(
        f"Which provider? Choose {CHOICES}.", "Provider", "labs model local"
    )
    if provider.lower() == "local":
        if key_stdin or api:
            raise LabsError("A local model needs no --key-stdin or --api. Remove it.")
        found = find_server(server, port or PORT)
        _serve(folder, found, model or _usual(folder), constrained is not False, yes)
        return
    if server or port:
        raise LabsError(
            "--server and --port are for `labs model local`. For a server of your "
            "own, give its address:\n  labs model http://127.0.0.1:8080/v1"
        )
    chosen = find_provider(provider)
    model = (model or "").strip() or _ask(
        f"Which model? Their names are in {chosen.names}",
        "Model",
        f"labs model {provider} --model NAME",
    )
    if not model.isprintable():
        raise LabsError("A model's name is one line of plain text. Check --model.")
    connection = Connection(
        replace(chosen, api=api or chosen.api),
        model,
        constrained=bool(constrained),
        key=_key(folder, chosen, key_stdin),
    )
    refuse_obstacles(folder, connection)
    if not connect(folder, connection):
        say_next(
            "fix what the check found, then run the same command again. If a small "
            "model does not call tools, add --constrained."
        )
        raise typer.Exit(1)
    say_next(f"give it a ticket.\n{FIRST_RUN}")


def _usual(folder: Path) -> str:
    """The open model that the project last used, so that no other is downloaded."""
    last = read_env(folder).get("RESOLVER_MODEL", "")
    return last if last in MODELS else DEFAULT


def _serve(
    folder: Path, server: Server, model: str, constrained: bool, yes: bool
) -> None:
    known = MODELS.get(model.lower())
    own = None if known else own_file(model)
    name = re.sub(r"[^a-z0-9.]+", "-", Path(model).stem.lower()).strip(".-")[:60]
    name = name or "model"
    connection = Connection(Provider(server.address, ""), name, constrained)
    refuse_obstacles(folder, connection)
    gguf = own or fetch_model(name, yes)
    say(f"Starting {server.program}...")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop the server too.
    with (
        suppress(KeyboardInterrupt),
        serving(server, gguf, name, go_template(known) if known else None) as process,
    ):
        if not connect(folder, connection, served=True):
            say(f"\nThe model may still be of use. The server's log is {server.log}")
        say_next(
            "leave this running. Ctrl+C stops it. In a second terminal, activate the "
            f"project's environment and give the model a ticket.\n{FIRST_RUN}"
        )
        while process.poll() is None:
            time.sleep(0.2)  # On Windows, Ctrl+C cannot interrupt `process.wait()`.
        raise server.failure("has stopped")


def _key(folder: Path, provider: Provider, from_stdin: bool) -> str:
    """A key is never an argument, which other users and the shell's history can see."""
    saved = read_env(folder)
    same = saved.get(ADDRESS, "").rstrip("/") == provider.address
    key = saved.get(KEY, "") if same else ""
    if provider == PROVIDERS["openai"]:  # The name of the variable says whose it is.
        key = key or os.environ.get(KEY, "").strip()
    if from_stdin and not sys.stdin.isatty():
        key = sys.stdin.buffer.read(10_000).decode("utf-8-sig", "replace").strip()
    elif from_stdin or (has_terminal() and not provider.is_local):
        empty = "keeps the one you have" if key else "means none"
        question = f"Key (it is not shown, and Enter {empty})"
        typed = typer.prompt(question, "", hide_input=True, show_default=False)
        key = typed.strip() or key
    if not key and (provider.needs_key or from_stdin):
        raise LabsError(
            f"No key was given for {provider.host}. Run this in a terminal, which asks "
            "for it, or add --key-stdin and send the key through a pipe."
        )
    if not re.fullmatch(r"[!-~]{0,8000}", key):
        raise LabsError("A key is one word of ASCII characters. Copy it again.")
    if key and provider.address.lower().startswith("http:") and not provider.is_local:
        say("Warning: with http, the network can read your key. Prefer https.")
    return key


def _ask(question: str, label: str, example: str) -> str:
    if not has_terminal():
        raise LabsError(f"{question}\nSay it in the command, like this:\n  {example}")
    say(question)
    return str(typer.prompt(label)).strip()
