"""A person's decision on one exact proposal."""

import hashlib
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from resolver.proposals import Proposal

VALID_FOR = timedelta(hours=24)


class Stage(StrEnum):
    AWAITING_APPROVAL = "awaiting_approval"
    REJECTED = "rejected"
    APPROVED = "approved"
    WRITING = "writing"  # The shop may or may not have made the change.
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
    proposal: Proposal
    stage: Stage = Stage.AWAITING_APPROVAL
    decision: Decision | None = None
    detail: str = ""


def fingerprint(case: Case) -> str:
    """A hash that changes if the run, the customer or any argument changes."""
    text = case.model_dump_json(include={"run_id", "customer_id", "proposal"})
    return hashlib.sha256(text.encode()).hexdigest()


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
