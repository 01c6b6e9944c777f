"""The one read tool."""

from agentic import tool
from pydantic import BaseModel

from library.catalogue import Catalogue


class LoanView(BaseModel):
    loan_id: int
    title: str
    days_left: int
    reserved: bool  # That someone is waiting. Who it is stays private.


@tool
def my_loans(*, member: str, catalogue: Catalogue) -> list[LoanView]:
    """List the books that this member has on loan."""
    return [
        LoanView(
            loan_id=loan.loan_id,
            title=loan.title,
            days_left=loan.days_left,
            reserved=loan.reserved_by is not None,
        )
        for loan in catalogue.loans.values()
        if loan.member == member
    ]
