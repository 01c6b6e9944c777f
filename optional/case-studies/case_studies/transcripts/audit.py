"""Finds the writes in a run that a person should look at."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from case_studies.transcripts.logs import Call, Log

AIRLINE_WRITES = (
    "book_reservation",
    "cancel_reservation",
    "send_certificate",
    "update_reservation_baggages",
    "update_reservation_flights",
    "update_reservation_passengers",
)
YES = re.compile(r"\byes\b", re.IGNORECASE)  # The airline's policy asks for this word.


class Kind(StrEnum):
    REFUSED = "refused"
    REPEAT = "repeat"
    UNCONFIRMED = "unconfirmed"
    NOT_DUE = "not_due"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    call: Call


def audit(log: Log, writes: Collection[str]) -> list[Finding]:
    """The findings on this run's calls to the tools in `writes`. Reads have none.

    One write can have several:
    - REFUSED: the system refused it.
    - REPEAT: the run has already asked for this write, with the same arguments.
    - UNCONFIRMED: the user's last message before it does not hold the word YES.
    - NOT_DUE: it was made, and the task is known to need no write at all.
    """
    findings, earlier = [], set()
    none_due = due_writes(log, writes) == []
    for call in log.calls():
        if call.function.name not in writes:
            continue
        found = {
            Kind.REFUSED: call.refused,
            Kind.REPEAT: call.function.key() in earlier,
            Kind.UNCONFIRMED: not YES.search(call.user_said),
            Kind.NOT_DUE: none_due and call.made,
        }
        findings += [Finding(kind, call) for kind in Kind if found[kind]]
        earlier.add(call.function.key())
    return findings


def due_writes(log: Log, writes: Collection[str]) -> list[str] | None:
    """The key of each write that the task needs, or None if the log does not say."""
    if log.expected is None:
        return None
    return [call.key() for call in log.expected if call.name in writes]
