"""The business service: each organization's documents and tickets. No MCP here."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

ORGANIZATIONS = ("larkfield", "bramble")
COMMON_WORDS = {"and", "are", "can", "for", "has", "how", "not", "the", "was", "with"}

Status = Literal["open", "waiting", "closed"]


class NotFound(Exception):
    """This organization has no such record. Another one may, and we do not say."""


class Document(BaseModel, frozen=True, extra="forbid"):
    name: str
    title: str
    text: str


class Ticket(BaseModel, frozen=True, extra="forbid"):
    ticket_id: str
    status: Status
    subject: str
    text: str
    email: str


class Knowledge(BaseModel, frozen=True, extra="forbid"):
    """What one organization knows. It holds nothing of any other."""

    organization: str
    documents: tuple[Document, ...]
    tickets: tuple[Ticket, ...]

    def ticket(self, ticket_id: str) -> Ticket:
        for ticket in self.tickets:
            if ticket.ticket_id == ticket_id:
                return ticket
        raise NotFound(f"No ticket {ticket_id} is available.")

    def document(self, name: str) -> Document:
        for document in self.documents:
            if document.name == name:
                return document
        raise NotFound("No such document is available.")

    def search(self, query: str) -> list[Document]:
        """The documents that share a word with the query, the best one first."""
        wanted = words(query)

        def score(document: Document) -> int:
            in_title = len(wanted & words(document.title))
            return 2 * in_title + len(wanted & words(document.text))

        return sorted(filter(score, self.documents), key=score, reverse=True)


def words(text: str) -> set[str]:
    """The words worth matching, so that "Returns" finds "return"."""
    found = set(re.findall(r"\w{3,}", text.casefold())) - COMMON_WORDS
    return {word.removesuffix("s") for word in found}


@cache
def knowledge_of(organization: str) -> Knowledge:
    if organization not in ORGANIZATIONS:
        raise NotFound("No such organization is available.")
    path = Path(__file__).parent / "data" / f"{organization}.toml"
    records = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    return Knowledge(organization=organization, **records)
