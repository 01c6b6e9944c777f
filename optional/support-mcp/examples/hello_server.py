"""The smallest MCP server: one tool, on standard input and output."""

import os

from mcp.server.mcpserver import MCPServer

server = MCPServer("hello", version="1.0.0", log_level="WARNING")


def greeting_for(name: str) -> str:
    """The business service. It is plain Python and knows nothing of MCP."""
    return f"{os.environ.get('GREETING', 'Hello')}, {name}!"


@server.tool()
def hello(name: str) -> str:
    """Greet a person by name."""
    return greeting_for(name)


if __name__ == "__main__":
    server.run()
