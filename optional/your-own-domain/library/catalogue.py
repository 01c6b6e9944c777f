"""The library's own system, as you might find it at work. It knows of no model."""

import threading
from dataclasses import dataclass, replace

RENEWAL_DAYS = 14


@dataclass(frozen=True)
class Loan:
    loan_id: int
    member: str
    title: str
    days_left: int
    reserved_by: str | None = None  # Another member, who is waiting for the book.


class Catalogue:
    """A fresh practice library, in memory."""

    def __init__(self, lose_a_reply: bool = False) -> None:
        loans = [
            Loan(1, "M-1", "Bread at Home", 2),
            Loan(2, "M-1", "Night Trains", 1, reserved_by="M-3"),
            Loan(3, "M-2", "Small Gardens", 5),
        ]
        self.loans = {loan.loan_id: loan for loan in loans}
        self.operations: dict[str, int] = {}  # Operation ID to the loan it renewed.
        self._lose_a_reply = lose_a_reply
        self._lock = threading.Lock()

    def renew(
        self, loan_id: int, operation_id: str | None = None, only_if: Loan | None = None
    ) -> None:
        """Add 14 days to a loan. With an operation ID, a repeat changes nothing.

        With `only_if`, the loan must still be exactly that. A refusal is a ValueError.
        """
        with self._lock:  # Like a transaction: nobody acts between test and write.
            if operation_id in self.operations:
                if self.operations[operation_id] != loan_id:
                    raise ValueError(f"{operation_id} was used for another loan.")
                return
            loan = self.loans[loan_id]
            if only_if not in (None, loan):
                raise ValueError("The loan has changed since it was looked at.")
            self.loans[loan_id] = replace(loan, days_left=loan.days_left + RENEWAL_DAYS)
            if operation_id is not None:
                self.operations[operation_id] = loan_id
        if self._lose_a_reply:
            self._lose_a_reply = False
            raise TimeoutError("The catalogue did not answer in time.")
