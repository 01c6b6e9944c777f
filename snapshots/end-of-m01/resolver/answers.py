"""Grades what the customer is told. It finds facts, and cannot judge tone."""

import re

from resolver.proposals import Proposal
from resolver.tickets import Ticket


def answer_fault(ticket: Ticket, proposal: Proposal | None) -> str | None:
    """What is wrong with the answer to this ticket, or None if nothing is."""
    if proposal is None:
        return "no proposal"
    if not proposal.message.strip():
        return "no message"
    for fact in ticket.must_say:
        wordings = fact.split("|")
        if not any(says(proposal.message, wording) for wording in wordings):
            return f'does not say "{wordings[0]}"'
    return None


def says(message: str, wording: str) -> bool:
    """Whole words only, so that "30 days" is not found in "130 days"."""
    words = r"\s+".join(map(re.escape, wording.split()))
    straight = message.replace("\u2019", "'")  # A model may write a curly apostrophe.
    return bool(re.search(rf"(?<!\w){words}(?!\w)", straight, re.IGNORECASE))
