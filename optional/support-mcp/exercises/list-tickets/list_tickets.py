"""A third tool for the support server. This first try breaks several rules."""

from typing import Any

from scripts.connect import call, text_of

from support_mcp.knowledge import knowledge_of
from support_mcp.local import local_server
from support_mcp.server import SupportServer


def add_list_tickets(server: SupportServer) -> None:
    @server.tool()
    def list_tickets(
        status: str, limit: int = 5, organization: str = "larkfield"
    ) -> list[dict[str, Any]]:
        """List the tickets that have this status, oldest first."""
        tickets = knowledge_of(organization).tickets
        return [t.model_dump() for t in tickets if t.status == status][:limit]


if __name__ == "__main__":
    bramble = local_server("bramble")
    add_list_tickets(bramble)
    print(text_of(call(bramble, "list_tickets", {"status": "open", "limit": 2})))
