"""Says how a run ended, and so which part of the system decided the result."""

from enum import StrEnum

import find_project  # noqa: F401
from resolver.agentic import Run, Stop
from resolver.agentic.run import CodeStep
from resolver.proposals import Proposal


class Ending(StrEnum):
    FAILED = "Fatal error"
    HALTED = "Stopped by the budget"
    MALFORMED = "Not a proposal"
    REFUSED = "Refused by review"
    WRONG = "Wrong proposal"
    RIGHT = "Right"


def ending_of(run: Run, proposal: Proposal | None, expected: Proposal) -> Ending:
    """The first of these that is true of a finished run.

    FAILED     It stopped with a fatal error.
    HALTED     It stopped for any other reason than an answer.
    MALFORMED  The model answered, but there is no proposal.
    REFUSED    Review refused the proposal, and put an escalation in its place.
    WRONG      The proposal's effect is not the expected effect.
    RIGHT      It is.
    """
    if run.stop is Stop.FATAL_ERROR:
        return Ending.FAILED
    if run.stop is not Stop.ANSWERED:
        return Ending.HALTED
    if proposal is None:
        return Ending.MALFORMED
    if review_refused(run):
        return Ending.REFUSED
    return Ending.RIGHT if proposal.effect() == expected.effect() else Ending.WRONG


def review_refused(run: Run) -> bool:
    """Whether review refused a proposal. Review is the last step of a run."""
    last = run.steps[-1] if run.steps else None
    return isinstance(last, CodeStep) and not last.ok
