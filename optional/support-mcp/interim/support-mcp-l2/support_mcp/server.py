"""A first draft of the support server. It is not safe, and lesson 3 replaces it."""

from typing import Any

from mcp.server.mcpserver import MCPServer

from support_mcp.knowledge import NotFound, knowledge_of


def draft_server(usual_organization: str) -> MCPServer[None]:
    server: MCPServer[None] = MCPServer("support", log_level="WARNING")

    @server.tool()
    def get_ticket(
        ticket_id: str, organization: str = usual_organization
    ) -> dict[str, Any]:
        """Get one support ticket. Leave the organization as it is."""
        try:
            return knowledge_of(organization).ticket(ticket_id).model_dump()
        except NotFound as error:
            return {"problem": str(error)}

    return server
