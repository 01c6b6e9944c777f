"""On the queue too, the customer is told once, and only after the write."""

from datetime import UTC, datetime, timedelta

import pytest

from ports import shop, steps
from resolver.approval import Case, decide
from resolver.execute import change_for
from resolver.tickets import find_ticket


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LARKFIELD_URL", raising=False)
    monkeypatch.delenv("RESOLVER_CRASH_AT", raising=False)
    shop.prepare_shop()


def approved(name, days_ago=0):
    ticket = find_ticket("T-90901").model_copy(update={"id": name})
    case = Case.model_validate_json(steps.investigate(ticket.model_dump_json()))
    return decide(case, True, "lead", datetime.now(UTC) - timedelta(days_ago))


def both_steps(case):
    result = steps.tell(steps.change_shop(case.model_dump_json()))
    return Case.model_validate_json(result)


def sent():
    with shop.open_outbox() as outbox:
        return [message.text for message in outbox.messages()]


def test_steps_that_run_twice_send_one_message():
    case = approved("A")
    assert both_steps(case).stage == both_steps(case).stage == "done"
    assert sent() == [case.proposal.message]


def test_a_second_ticket_made_on_the_same_records_is_blocked_and_sends_nothing():
    first, second = approved("A"), approved("B")
    both_steps(first)
    assert "the records have changed" in both_steps(second).detail
    assert sent() == [first.proposal.message]


def test_a_write_that_lands_after_the_case_was_blocked_is_found():
    blocked = both_steps(approved("A", days_ago=2))
    assert (blocked.stage, sent()) == ("blocked", [])
    with shop.shop_to_write("a slow network") as world:
        world.write(change_for(blocked))
    case = Case.model_validate_json(steps.tell(blocked.model_dump_json()))
    assert (case.stage, sent()) == ("done", [case.proposal.message])
