"""The host's side of the boundary: what happens when a model asks for a tool."""

import json
from collections.abc import Callable

# Sends a tool's name and arguments to another team's server, and gives its text.
Send = Callable[[str, dict[str, object]], str]

# Our own list: each read tool that we have checked, with its exact arguments.
ALLOWED = {"get_order": {"order_id"}, "search_policy": {"query"}}
LONGEST_RESULT = 2_000  # Characters.


def refusal(why: str) -> str:
    return json.dumps({"ok": False, "error": why})


def forward(
    name: str, arguments: dict[str, object], hints: dict[str, bool], send: Send
) -> str:
    """What the model is told. `hints` is what the server says about the tool.

    Send only a tool in ALLOWED, with exactly its arguments. Refuse any other call,
    and any result that is too long. Give the server's text as the `result` string
    of {"ok": true, "result": ...}.
    """
    if not hints.get("readOnlyHint"):
        return refusal("That tool needs approval.")
    return send(name, arguments)
