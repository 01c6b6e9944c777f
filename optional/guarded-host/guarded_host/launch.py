"""How a server is reached, and what it is given."""

import os
import sys
from pathlib import Path
from typing import Any, TextIO

from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth
from mcp.client.stdio import stdio_client

from guarded_host.allow_list import ServerRule
from guarded_host.errors import HostError


def child(rule: ServerRule, folder: Path) -> StdioServerParameters:
    """The child gets a few basics, such as PATH, and the variables in `pass_env`."""
    program, *args = rule.command
    return StdioServerParameters(
        command=sys.executable if program == "python" else program,
        args=args,
        cwd=folder,
        env={name: os.environ[name] for name in rule.pass_env if name in os.environ},
    )


def client_for(
    rule: ServerRule, folder: Path, log: TextIO, in_process: Any = None
) -> Client:
    """A client with no callbacks: a server cannot ask for our model, files or user."""
    target = in_process or rule.url or stdio_client(child(rule, folder), errlog=log)
    return Client(
        target,
        mode=rule.protocol,
        auth=BearerAuth(token(rule.token_env)) if rule.token_env else None,
        cache=None,  # A server must not choose how long its list goes unchecked.
        validate_tool_results=False,  # results.py does it, with the pinned schema.
    )


def token(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise HostError(f"Set the variable {variable} to the server's token.")
    return value
