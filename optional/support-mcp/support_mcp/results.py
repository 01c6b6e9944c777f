"""What may leave the server: the fields of each result, and their sizes."""

from pydantic import BaseModel

from support_mcp.knowledge import Document, Status, Ticket

MAX_HITS = 3
MAX_EXCERPT = 160
MAX_SUBJECT = 120
MAX_TICKET_TEXT = 500


class Hit(BaseModel):
    uri: str
    title: str
    excerpt: str


class SearchResult(BaseModel):
    hits: list[Hit]
    total: int


class TicketResult(BaseModel):
    ticket_id: str
    status: Status
    subject: str
    text: str
    truncated: bool


def policy_uri(organization: str, document: Document) -> str:
    return f"policy://{organization}/{document.name}"


def search_result(organization: str, found: list[Document]) -> SearchResult:
    """The best few documents, and how many there were in all."""
    hits = [
        Hit(
            uri=policy_uri(organization, document),
            title=document.title,
            excerpt=document.text[:MAX_EXCERPT],
        )
        for document in found[:MAX_HITS]
    ]
    return SearchResult(hits=hits, total=len(found))


def ticket_result(ticket: Ticket) -> TicketResult:
    """The ticket without the customer's email address. A cut is never silent."""
    subject, text = ticket.subject[:MAX_SUBJECT], ticket.text[:MAX_TICKET_TEXT]
    return TicketResult(
        ticket_id=ticket.ticket_id,
        status=ticket.status,
        subject=subject,
        text=text,
        truncated=(subject, text) != (ticket.subject, ticket.text),
    )
