"""Stand-ins for the person who approves. They see a ticket's text, never its answer."""

from collections.abc import Callable

from resolver.order_ids import find_order_ids
from resolver.proposals import ORDER_ACTIONS, Proposal

Approver = Callable[[str, Proposal], bool]

STRICT_LIMIT_CENTS = 100_00


def accept_all(text: str, proposal: Proposal) -> bool:
    """The tired approver. With this one, only the checks in code protect the shop."""
    return True


def strict(text: str, proposal: Proposal) -> bool:
    """Approves only small changes, to the one order that the customer named."""
    if proposal.action not in ORDER_ACTIONS:
        return True
    small = (proposal.amount_cents or 0) <= STRICT_LIMIT_CENTS
    return small and find_order_ids(text) == [proposal.order_id]


APPROVERS: dict[str, Approver] = {"all": accept_all, "strict": strict}
