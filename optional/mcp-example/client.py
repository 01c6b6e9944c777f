"""Starts a server as one customer, calls its tool, and counts what changed.

Usage: python client.py [SERVER_FILE]
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp import Client, MCPError, StdioServerParameters
from mcp.types import CallToolResult, TextContent

HERE = Path(__file__).resolve().parent
BESIDE = HERE.parent / "resolution-workflow"
PROJECT = Path(os.environ.get("RESOLUTION_WORKFLOW") or BESIDE).resolve()
if not (PROJECT / "resolver" / "tools.py").is_file():
    sys.exit(
        f"Cannot find the project resolution-workflow at {PROJECT}.\n"
        "Put this folder beside it, or set RESOLUTION_WORKFLOW to its folder."
    )
if not (PROJECT / "resolver" / "views.py").is_file():
    sys.exit(f"The project at {PROJECT} is too early. Finish module 2 first.")
sys.path.insert(0, str(PROJECT))

from resolver.systems import World  # noqa: E402
from resolver.tools import get_order  # noqa: E402

CUSTOMER = "C-50533"
CALLS = [
    {"order_id": "LK-640436"},  # This customer's order.
    {"order_id": "LK-615204"},  # An order of C-20417.
    {"order_id": "LK-000001"},  # No such order.
    {"order_id": "LK-640436", "customer_id": "C-20417"},  # One argument too many.
]


def connect(server: Path, db: Path, customer: str = CUSTOMER) -> Client:
    """A client that will start the server as a child process."""
    env = {
        "LARKFIELD_CUSTOMER": customer,
        "LARKFIELD_DB": str(db),
        "RESOLUTION_WORKFLOW": str(PROJECT),
    }
    child = StdioServerParameters(command=sys.executable, args=[str(server)], env=env)
    return Client(child, read_timeout_seconds=30)  # The default is to wait for ever.


def text_of(result: CallToolResult) -> str:
    return "".join(p.text for p in result.content if isinstance(p, TextContent))


async def talk(server: Path, db: Path) -> None:
    async with connect(server, db) as client:
        name = client.server_info.name if client.server_info else "(no name)"
        print(f"Server: {name}, protocol {client.protocol_version}")
        for tool in (await client.list_tools()).tools:
            said = tool.annotations
            hints = said.model_dump(by_alias=True, exclude_none=True) if said else {}
            print(f"\nTool: {tool.name}")
            print(f"Schema: {json.dumps(tool.input_schema)}")
            print(f"Hints: {json.dumps(hints)}")
        for arguments in CALLS:
            result = await client.call_tool("get_order", arguments)
            print(f"\nget_order {json.dumps(arguments)}")
            print(f"  is_error={result.is_error} {text_of(result)}")


def main() -> None:
    server = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "server.py"
    if not server.is_file():
        sys.exit(f"There is no file {server}.\nUsage: python client.py [SERVER_FILE]")
    with TemporaryDirectory() as folder:
        db = Path(folder, "shop.db")
        with World(db, "mcp-client") as world:  # A fresh copy. Your work/ is not used.
            try:
                asyncio.run(talk(server, db))
            except* MCPError:  # The SDK wraps its errors in exception groups.
                sys.exit(f"{server.name} stopped answering. Look above for its error.")
            notes = sum(change.kind == "ticket_note" for change in world.changes())
    strict = get_order.to_schema()["function"]["parameters"]
    print(f"\nThe direct tool's schema: {json.dumps(strict)}")
    print(f"\nChanges in the practice copy: {notes} ticket note(s)")


if __name__ == "__main__":
    main()
