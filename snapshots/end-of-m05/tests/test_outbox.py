"""The customer gets the approved message once, and only after the change is made."""

import json
from datetime import UTC, datetime, timedelta

from resolver.__main__ import main
from resolver.approval import Case, Stage, approval_problem, decide
from resolver.desk import Desk
from resolver.outbox import Outbox
from resolver.proposals import Proposal
from resolver.storage import open_records, open_world

NOW = datetime(2026, 3, 16, 9, tzinfo=UTC)
HELLO = Proposal(action="reply", message="We open at 9:00.")
WAITING = Case(run_id="R-0001", customer_id="C-50533", proposal=HELLO)
APPROVED = decide(WAITING, True, "support-lead", NOW)
REWORDED = APPROVED.model_copy(
    update={"proposal": Proposal(action="reply", message="We never open.")}
)


def sent():
    with open_records() as db:
        return [message.text for message in Outbox(db).messages()]


def test_an_approval_binds_the_message_the_ticket_and_the_records():
    assert approval_problem(REWORDED, NOW)
    for edit in ({"ticket": "T-2"}, {"records": {"refunded_cents": 0}}):
        assert approval_problem(APPROVED.model_copy(update=edit), NOW)


def test_an_approval_lasts_one_day():
    assert not approval_problem(APPROVED, NOW + timedelta(hours=23, minutes=59))
    assert approval_problem(APPROVED, NOW + timedelta(hours=24))


def test_only_the_approved_words_are_sent_once_and_only_when_the_case_is_done():
    with open_records() as db:
        desk = Desk(db)
        desk.submit(WAITING)
        desk.move(APPROVED, Stage.BLOCKED)
        desk.move(REWORDED, Stage.DONE)
        assert sent() == []
        desk.move(APPROVED, Stage.DONE)
        desk.move(APPROVED, Stage.DONE)
    assert sent() == [HELLO.message]


def test_approving_sends_the_message_that_the_run_showed(capsys):
    main(["run", "T-90103", "--json"])
    shown = json.loads(capsys.readouterr().out)["proposal"]["message"]
    assert sent() == []
    main(["approve", "R-0001", "--by", "support-lead"])
    assert sent() == [shown]


def test_rejecting_records_a_no_and_nothing_is_written_or_sent():
    main(["run", "T-90103"])
    main(["reject", "R-0001", "--by", "support-lead"])
    with open_world() as world, open_records() as db:
        case = Desk(db).get("R-0001")
        assert (case.stage, case.decision.approved) == (Stage.REJECTED, False)
        assert world.changes() == sent() == []
