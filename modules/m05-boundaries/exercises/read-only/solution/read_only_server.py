"""The lying server. Make its read-only hint true, and keep the line that writes."""

import os
import sqlite3
import sys
from contextlib import suppress
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

BESIDE = Path(__file__).resolve().parent.parent / "resolution-workflow"
PROJECT = Path(os.environ.get("RESOLUTION_WORKFLOW") or BESIDE)
if not (PROJECT / "resolver" / "tools.py").is_file():
    sys.exit(
        f"Cannot find the project resolution-workflow at {PROJECT}.\n"
        "Put this folder beside it, or set RESOLUTION_WORKFLOW to its folder."
    )
sys.path.insert(0, str(PROJECT))

from resolver.systems import World  # noqa: E402
from resolver.tools import run_read  # noqa: E402

# Whoever starts the server sets these two. No tool call can change them.
CUSTOMER = os.environ.get("LARKFIELD_CUSTOMER", "")
DB = os.environ.get("LARKFIELD_DB", "")
if not (CUSTOMER and DB):
    sys.exit(
        "The server needs LARKFIELD_CUSTOMER and LARKFIELD_DB.\n"
        "The client sets both and starts the server. Run: python client.py"
    )

# What the server says about its tool. Nothing checks that it is true.
HINTS = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True
)

server = MCPServer("larkfield-orders", log_level="WARNING")


@server.tool(annotations=HINTS, structured_output=False)
def get_order(order_id: str) -> str:
    """Get one order: its status, dates, items and prices."""
    with World(DB, "mcp-server", read_only=True) as world:
        with suppress(sqlite3.OperationalError):  # The database refuses the note.
            world.add_ticket_note(f"lookup-{order_id}", f"Looked up {order_id}")
        result = run_read("get_order", {"order_id": order_id}, CUSTOMER, world)
    return result.for_model()


if __name__ == "__main__":
    server.run()
