"""The life of a case. Every change of stage is one of these functions.

Each ticket is in a list where someone can act on it, or its customer has had a true
answer. So only `mark_sent` closes a ticket, and no other stage is a dead end. Callers
hold a transaction: a move, its line in the ledger and its message are saved together.
"""

from datetime import UTC, datetime

from resolver.approval import Case, decide
from resolver.proposals import STANDARD_MESSAGES
from ship_it.store import ledger, runs
from ship_it.store.database import Db
from ship_it.store.entry import Entry, Kind, Message, Stage

SERVICE = "The service"
HAND_OVER = STANDARD_MESSAGES["escalate"]
# What a person can do at each stage. From WRITING on, the approval cannot be undone.
ACTIONS = {
    Stage.RECEIVED: ["hand_over"],
    Stage.AWAITING_APPROVAL: ["approved", "rejected", "read_again"],
    Stage.REJECTED: ["reply", "read_again", "hand_over"],
    Stage.HANDED_OVER: ["take"],
    Stage.APPROVED: ["withdraw"],
    Stage.WRITING: ["retry"],
    Stage.BLOCKED: ["retry"],
    Stage.SENDING: ["retry"],
    Stage.DONE: [],
}


def actions(entry: Entry, who: str) -> list[str]:
    mine = entry.stage is Stage.HANDED_OVER and entry.taken_by == who
    allowed = ["reply", "read_again"] if mine else ACTIONS[entry.stage]
    if entry.offered and not entry.offered.proposal.message:
        allowed = [action for action in allowed if action != "approved"]
    if entry.failures:
        allowed = [*allowed, "retry", *(["told"] if entry.unsent else [])]
    return list(dict.fromkeys(allowed))


def move(
    db: Db, entry: Entry, stage: Stage, who: str = "", what: str = "", reason: str = ""
) -> None:
    if what:
        entry.news = what
        ledger.record(db, who, what, entry.run_id, reason)
    if stage is not entry.stage:
        entry.taken_by = ""
    entry.stage, entry.version = stage, entry.version + 1
    entry.delay, entry.held_by, entry.failures = "", "", 0
    runs.save(db, entry)


def case_id(entry: Entry) -> str:
    """Each case of a ticket has its own ID, and so its own operation ID."""
    return entry.run_id if entry.version == 1 else f"{entry.run_id}.{entry.version}"


def ask_approval(
    db: Db, entry: Entry, case: Case, who: str = "", what: str = ""
) -> None:
    entry.case = case.model_copy(update={"run_id": case_id(entry), "decision": None})
    move(db, entry, Stage.AWAITING_APPROVAL, who, what)


def judge(db: Db, entry: Entry, who: str, approved: bool, reason: str = "") -> None:
    assert entry.offered, "Only a run with a case awaits approval."
    entry.case = decide(entry.offered, approved, who, datetime.now(UTC))
    stage = Stage.APPROVED if approved else Stage.REJECTED
    move(db, entry, stage, who, f"{stage} {entry.case.proposal}", reason)


def read_again(db: Db, entry: Entry, who: str, what: str) -> None:
    entry.case = entry.report = None
    move(db, entry, Stage.RECEIVED, who, what)


def hand_over(db: Db, entry: Entry, who: str, text: str = HAND_OVER) -> None:
    put_in_outbox(entry, "hand_over", text)
    move(db, entry, Stage.HANDED_OVER, who, "handed it to a person")


def take(db: Db, entry: Entry, who: str) -> None:
    entry.taken_by = who
    move(db, entry, Stage.HANDED_OVER, who, "took it")


def answer(db: Db, entry: Entry, who: str, what: str, text: str) -> None:
    put_in_outbox(entry, "answer", text)
    move(db, entry, Stage.SENDING, who, what)
    mark_sent(db, entry, [])  # An earlier release may have sent it, and then died.


def put_in_outbox(entry: Entry, kind: Kind, text: str) -> None:
    if all(message.kind != kind for message in entry.outbox):
        entry.outbox.append(Message(kind=kind, text=text))


def mark_sent(db: Db, entry: Entry, kinds: list[Kind]) -> None:
    for message in entry.unsent:
        message.sent = message.kind in kinds
    if entry.stage is Stage.SENDING and not entry.unsent:
        return move(db, entry, Stage.DONE)
    entry.delay, entry.failures = "", 0
    runs.save(db, entry)
