"""The customer gets the approved message once, and only after the change is made."""

import json
from datetime import UTC, datetime, timedelta

import pytest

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


def test_the_approvers_own_words_are_bound_by_the_approval_and_sent():
    main(["run", "T-90103"])
    for unfit in (" ", "Sorry! " * 200, "Sorry.\x1b[2J"):
        assert main(["approve", "R-0001", "--by", "me", "--message", unfit]) == 2
    main(["approve", "R-0001", "--by", "me", "--message", "Sorry about your lamp."])
    assert sent() == ["Sorry about your lamp."]


@pytest.mark.parametrize("text", ["Where is LK-683340? It is late.", "I will sue you."])
def test_two_approved_runs_of_a_ticket_send_its_message_once(text):
    for run_id in ("R-0001", "R-0002"):
        main(["run", "--customer", "C-15828", "--text", text])
        main(["approve", run_id, "--by", "support-lead"])
    assert len(sent()) == 1


def test_rejecting_records_a_no_and_nothing_is_written_or_sent():
    main(["run", "T-90103"])
    main(["reject", "R-0001", "--by", "support-lead"])
    with open_world() as world, open_records() as db:
        case = Desk(db).get("R-0001")
        assert (case.stage, case.decision.approved) == (Stage.REJECTED, False)
        assert world.changes() == sent() == []
