"""A third tool for the support server, with the same contract as the others."""

from typing import Annotated

from pydantic import BaseModel, Field
from scripts.connect import call, text_of

from support_mcp.knowledge import Status
from support_mcp.local import local_server
from support_mcp.server import READ_TICKETS, SupportServer

Limit = Annotated[int, Field(ge=1, le=5)]


class TicketList(BaseModel):
    ticket_ids: list[str]
    total: int


def add_list_tickets(server: SupportServer) -> None:
    @server.tool()
    def list_tickets(status: Status, limit: Limit = 5) -> TicketList:
        """List the tickets that have this status, oldest first."""
        tickets = server.knowledge_for(READ_TICKETS).tickets
        found = [t.ticket_id for t in tickets if t.status == status]
        return TicketList(ticket_ids=found[:limit], total=len(found))


if __name__ == "__main__":
    bramble = local_server("bramble")
    add_list_tickets(bramble)
    print(text_of(call(bramble, "list_tickets", {"status": "open", "limit": 2})))
