"""A run that was cut short is finished from what is saved, and pays once."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest

from resolver.approval import Case, Stage
from resolver.checkpoints import carry_on
from resolver.desk import Desk
from resolver.proposals import Proposal

NOW = datetime(2026, 3, 16, 9, tzinfo=UTC)
NEXT_WEEK = NOW + timedelta(days=7)
RUN = "R-0001"
REFUND = Proposal(action="refund", order_id="LK-680392", amount_cents=1800)


@pytest.fixture
def desk(monkeypatch):
    """A desk with one case waiting. Here a crash ends the call, not the process."""
    monkeypatch.setattr("os._exit", Mock(side_effect=SystemExit))
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        desk = Desk(db)
        desk.submit(Case(run_id=RUN, customer_id="C-11408", proposal=REFUND))
        yield desk


def approve_and_crash(desk, world, point):
    desk.decide(RUN, True, "support-lead", NOW)
    with pytest.raises(SystemExit):
        carry_on(RUN, desk, world, NOW, point)
        pytest.fail(f"No crash came at {point}. Pass crash_at on to execute.")


def test_an_approved_case_is_saved_as_done_with_its_operation_id(desk, world):
    desk.decide(RUN, True, "support-lead", NOW)
    case = carry_on(RUN, desk, world, NOW)
    assert case == desk.get(RUN), "Return the case as the desk now has it."
    assert case.stage is Stage.DONE, f"The case was approved, but is {case.stage}."
    made = [change.operation_id for change in world.changes()]
    assert [case.detail] == made, "The detail must be the change's operation ID."


def test_a_case_that_is_waiting_or_rejected_is_left_as_it_stands(desk, world):
    waiting = desk.get(RUN)
    assert carry_on(RUN, desk, world, NOW) == waiting, "Return a waiting case as it is."
    case = desk.decide(RUN, False, "support-lead", NOW)
    assert carry_on(RUN, desk, world, NOW) == case, "Return a rejected case as it is."
    assert world.changes() == [], "The shop was changed without a yes."


def test_writing_is_saved_before_the_shop_is_called(desk, world):
    approve_and_crash(desk, world, "before_write")
    assert desk.get(RUN).stage is Stage.WRITING, "The next process must see WRITING."


@pytest.mark.parametrize("point", ["before_write", "after_write"])
def test_resuming_after_a_crash_pays_once(desk, world, point):
    approve_and_crash(desk, world, point)
    stage = carry_on(RUN, desk, world, NOW).stage
    assert stage is Stage.DONE, f"Resuming must finish the case, but it is {stage}."
    assert len(world.changes()) == 1, "After resuming, the shop must hold one refund."


def test_a_refund_that_was_paid_is_done_even_next_week(desk, world):
    approve_and_crash(desk, world, "after_write")
    case = carry_on(RUN, desk, world, NEXT_WEEK)
    assert case.stage is Stage.DONE, f"The shop has paid, but the case is {case.stage}."


def test_a_refund_that_was_not_paid_is_blocked_next_week_and_stays_so(desk, world):
    approve_and_crash(desk, world, "before_write")
    case = carry_on(RUN, desk, world, NEXT_WEEK)
    assert case.stage is Stage.BLOCKED, (
        f"The yes expired, but the case is {case.stage}."
    )
    assert case.detail, "Save the reason with the stage."
    assert not case.first_attempt, (
        "Save WRITING at every attempt. Only so does the desk learn of a second one."
    )
    assert carry_on(RUN, desk, world, NOW) == case, "A blocked case is not tried again."
    assert world.changes() == [], "The shop was changed on an expired approval."


def test_a_case_stays_writing_while_the_shop_does_not_answer(desk, world):
    desk.decide(RUN, True, "support-lead", NOW)
    world.write = Mock(side_effect=TimeoutError)
    try:
        case = carry_on(RUN, desk, world, NOW)
    except TimeoutError:
        pytest.fail("After a timeout, return the case. Do not raise the error.")
    assert case.stage is Stage.WRITING, f"Nobody knows yet, but it is {case.stage}."


def test_a_slower_process_cannot_undo_done(desk, world):
    stale = desk.decide(RUN, True, "support-lead", NOW)
    done = carry_on(RUN, desk, world, NOW)
    assert desk.move(stale, Stage.WRITING) == done, "The case must be saved as DONE."
