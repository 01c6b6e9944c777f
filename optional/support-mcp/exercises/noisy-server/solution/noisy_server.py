"""A server that keeps standard output for messages."""

import sys

from mcp.server.mcpserver import MCPServer

server = MCPServer("opening-hours", version="1.0.0", log_level="WARNING")


@server.tool()
def opening_hours() -> str:
    """Say when the support desk is open."""
    return "Monday to Friday, 9:00 to 17:00"


if __name__ == "__main__":
    print("Desk is opening... ", file=sys.stderr)
    server.run()
    print("Desk is closed.", file=sys.stderr)
