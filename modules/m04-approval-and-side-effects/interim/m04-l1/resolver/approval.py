"""A person's decision on one exact proposal, and on the records behind it.

Nothing here knows what is proposed. A proposal is any Pydantic model with a `message`
and the methods `objection` and `change`.
"""

import hashlib
import re
from datetime import datetime, timedelta
from enum import StrEnum
from pkgutil import resolve_name
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from resolver.errors import UserError

VALID_FOR = timedelta(hours=24)
PROPOSAL = "resolver.proposals:Proposal"  # In another project, name your own class.
# Control characters, marks that reverse the text after them, and undecoded bytes.
UNSAFE = re.compile(
    r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


class Stage(StrEnum):
    AWAITING_APPROVAL = "awaiting_approval"
    REJECTED = "rejected"
    APPROVED = "approved"
    BLOCKED = "blocked"  # Approved, but a check at execution said no.
    DONE = "done"


class Decision(BaseModel):
    model_config = ConfigDict(frozen=True)

    approved: bool
    by: str
    at: datetime
    fingerprint: str  # Of what the person decided on.


class Case(BaseModel):
    """One run's proposal, on its way to becoming a change."""

    model_config = ConfigDict(frozen=True)

    run_id: str
    customer_id: str
    proposal: Any
    ticket: str = ""  # The same in every run of one ticket.
    records: dict[str, Any] | None = None  # As they stood when the run began.
    stage: Stage = Stage.AWAITING_APPROVAL
    decision: Decision | None = None
    detail: str = ""
    first_attempt: bool = False  # No earlier process can have sent its write.
    repeat_of: str = ""  # Another run of the ticket, which sent this message first.
    format: int = Field(default=2, le=2)  # In format 1, a model wrote the message.

    @model_validator(mode="before")
    @classmethod
    def read_stored(cls, data: Any) -> Any:
        """A proposal that was stored as JSON becomes an object again."""
        if not isinstance(data, dict) or isinstance(data.get("proposal"), BaseModel):
            return data
        proposal = resolve_name(PROPOSAL).model_validate(data.get("proposal"))
        return {"format": 1, **data, "proposal": proposal}


def fingerprint(case: Case) -> str:
    """A hash that changes with the run, an argument, the message or the records."""
    bound = {"run_id", "customer_id", "proposal"}
    # Empty parts are left out, so a decision that was stored without them still holds.
    bound |= {name for name in ("ticket", "records") if getattr(case, name)}
    empty = None if case.proposal.message else {"proposal": {"message"}}
    text = case.model_dump_json(include=bound, exclude=empty)
    return hashlib.sha256(text.encode()).hexdigest()


def reworded(case: Case, message: str) -> Case:
    """The case with the approver's own message. Call this before `decide`."""
    message = message.replace("\r\n", "\n").strip()
    if found := UNSAFE.search(message):
        raise UserError(f"The message has the control character {found[0]!a}.")
    if not any(each.isalnum() for each in message):
        raise UserError("The message is empty: it has no words.")
    try:
        fields = case.proposal.model_dump() | {"message": message}
        proposal = case.proposal.model_validate(fields)
    except ValidationError as error:
        raise UserError(
            f"Cannot use the message. {error.errors()[0]['msg']}."
        ) from None
    if proposal.message != message:
        raise UserError("This kind of proposal has no message to replace.")
    return case.model_copy(update={"proposal": proposal})


def decide(case: Case, approved: bool, by: str, now: datetime) -> Case:
    decision = Decision(approved=approved, by=by, at=now, fingerprint=fingerprint(case))
    stage = Stage.APPROVED if approved else Stage.REJECTED
    return case.model_copy(update={"decision": decision, "stage": stage})


def approval_problem(case: Case, now: datetime) -> str | None:
    """Why this case may not be executed, or None if its approval holds.

    It needs a decision that says yes, was made on exactly this case, and is less
    than VALID_FOR old.
    """
    decision = case.decision
    if decision is None or not decision.approved:
        return "nobody has approved it"
    if decision.fingerprint != fingerprint(case):
        return "it is not the proposal that was approved"
    if now - decision.at >= VALID_FOR:
        return "the approval has expired"
    return None
