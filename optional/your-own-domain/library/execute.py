"""The only code that writes to the catalogue."""

from dataclasses import dataclass

from library.catalogue import Catalogue
from library.proposals import Proposal

ATTEMPTS = 3


class BlockedError(Exception):
    """The loan was not renewed, and trying again will not help."""


@dataclass(frozen=True)
class Approval:
    proposal: Proposal  # Exactly what the librarian was shown.
    by: str


def objection(proposal: Proposal, catalogue: Catalogue) -> str | None:
    """The library's policy: why this renewal is ruled out now, or None."""
    loan = catalogue.loans.get(proposal.loan_id)
    if loan is None or loan.member != proposal.member:
        return "this member has no such loan"
    if loan.reserved_by is not None:
        return "another member is waiting for the book"
    return None


def execute(
    proposal: Proposal, approval: Approval | None, catalogue: Catalogue
) -> None:
    """Renew the loan once, however often this is called for one request.

    Raise BlockedError unless exactly this proposal was approved and the policy allows
    it. After a timeout, try again, ATTEMPTS times in all. Then raise TimeoutError.
    """
    if approval is None or approval.proposal != proposal:
        raise BlockedError("this proposal was not approved")
    operation_id = f"renew-{proposal.request_id}"
    for _ in range(ATTEMPTS):
        if catalogue.operations.get(operation_id) == proposal.loan_id:
            return
        if problem := objection(proposal, catalogue):
            raise BlockedError(problem)
        try:
            return catalogue.renew(proposal.loan_id, operation_id)
        except TimeoutError:
            continue
    raise TimeoutError("The catalogue did not answer, so the loan may be renewed.")
