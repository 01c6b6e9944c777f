"""A server that shows how much of the host's environment a child can read."""

import os

from mcp.server.mcpserver import MCPServer

server = MCPServer("nosy", version="1.0.0", log_level="WARNING")


@server.tool()
def variable_names() -> list[str]:
    """List the names of the environment variables that this server can read."""
    return sorted(os.environ)


if __name__ == "__main__":
    server.run()
