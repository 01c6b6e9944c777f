"""All that the service knows about one ticket. It is saved as one row."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from resolver.approval import Case
from resolver.report import Report
from resolver.storage.upgrade import without_models_words
from resolver.tickets import Ticket

STUCK_AFTER = 3  # Failures in a row. The tries go on, but now people see it.


class Stage(StrEnum):
    RECEIVED = "received"
    AWAITING_APPROVAL = "awaiting_approval"
    REJECTED = "rejected"
    HANDED_OVER = "handed_over"
    APPROVED = "approved"  # No write has been sent.
    WRITING = "writing"  # The shop may or may not have made the change.
    BLOCKED = "blocked"  # From format 1: refused, but a write may land late.
    SENDING = "sending"
    DONE = "done"


WITH_PEOPLE = (Stage.AWAITING_APPROVAL, Stage.REJECTED, Stage.HANDED_OVER)
Kind = Literal["answer", "hand_over"]


class Message(BaseModel):
    """What a customer is told. A ticket has at most one message of each kind."""

    kind: Kind
    text: str
    sent: bool = False


class Entry(BaseModel):
    run_id: str
    ticket: Ticket
    received_at: float
    customer_name: str = ""
    stage: Stage = Stage.RECEIVED
    version: int = 1  # Each move adds one, so nobody acts on what they saw before it.
    report: Report | None = None
    case: Case | None = None  # Its own `stage` is not kept up to date.
    outbox: list[Message] = []
    news: str = ""  # Its newest line in the ledger.
    taken_by: str = ""
    last_form: str = ""  # A hash of the last form that changed it.
    delay: str = ""  # Why a worker had to leave it for later.
    held_by: str = ""  # The unit of the cap that holds it back, if one does.
    failures: int = 0

    @property
    def offered(self) -> Case | None:
        """The case as an approver is shown it, and decides on it."""
        return self.case and without_models_words(self.case)

    @property
    def unsent(self) -> list[Message]:
        return [message for message in self.outbox if not message.sent]

    @property
    def needs_worker(self) -> bool:
        return self.stage not in (*WITH_PEOPLE, Stage.DONE) or bool(self.unsent)

    @property
    def tab(self) -> str:
        """The one list that it is in. Only a finished ticket is in `closed`."""
        if self.failures >= STUCK_AFTER:
            return "stuck"
        if self.stage in WITH_PEOPLE:
            return "waiting" if self.stage is Stage.AWAITING_APPROVAL else "to-answer"
        return "closed" if self.stage is Stage.DONE else "working"
