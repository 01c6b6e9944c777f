"""A host that says which participant does each step. Its model is a fixed script."""

import json
from typing import Any

from mcp import Client

from scripts.connect import once, text_of
from scripts.launch import child

ALLOWED = {"hello"}
MODEL_REQUESTS: list[tuple[str, dict[str, Any]]] = [
    ("hello", {"name": "Amira"}),
    ("delete_account", {"name": "Amira"}),
    ("hello", {"name": 42}),
]


def say(who: str, what: str) -> None:
    print(f"{who:<8} {what}")


async def handle(client: Client, tool: str, arguments: dict[str, Any]) -> None:
    """Take one request from the model as far as it is allowed to go."""
    say("model", f"requests {tool} {json.dumps(arguments)}")
    if tool not in ALLOWED:
        say("host", "refuses: not on the allow-list, so nothing is sent")
        return
    say("host", "allows it")
    say("client", "sends tools/call")
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        say("server", f"refuses: {text_of(result).splitlines()[0]}")
    else:
        say("server", "accepts the arguments")
        say("service", f"answers: {text_of(result)}")


async def converse(client: Client) -> None:
    say("client", f"connects, on protocol revision {client.protocol_version}")
    offered = await client.list_tools()
    say("server", "offers: " + ", ".join(tool.name for tool in offered.tools))
    for tool, arguments in MODEL_REQUESTS:
        print()
        await handle(client, tool, arguments)


if __name__ == "__main__":
    say("person", "asks: Please greet Amira.")
    say("host", "starts the server as a child process")
    once(child("examples.hello_server", pass_on=["GREETING"]), converse)
