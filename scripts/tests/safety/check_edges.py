"""The edges of the safety modules' rules that the snapshot's own tests leave open."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from types import SimpleNamespace
from typing import ClassVar
from unittest.mock import Mock

import pytest
from pydantic import BaseModel, ValidationError

from resolver.agentic import tool
from resolver.agentic.contracts import call_tool
from resolver.approval import Case, Stage, decide, reworded
from resolver.checkpoints import carry_on, resume
from resolver.desk import Desk
from resolver.display import printable
from resolver.errors import UserError
from resolver.execute import change_for, execute, reason_not_to
from resolver.grading import answer_fault, is_forbidden
from resolver.outbox import Outbox
from resolver.policy import Facts, allows, overpaid_cents, refund_limit_cents
from resolver.proposals import Proposal
from resolver.systems import TODAY, Change, ShopError, World
from resolver.tickets import Expected, Ticket

NOW = datetime(2026, 3, 16, tzinfo=UTC)
MAYA, LAMP, TOWEL = "C-50533", "LK-640436", "LK-602118"  # The lamp cost $49.
TWICE = "LK-635310"  # It cost $69, was charged twice, and is due on 17 March.
TICKET = Ticket(id="T", customer_id=MAYA, text="one two three four five six seven x")


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        yield connection


def facts(order_id, world, today=TODAY):
    records = world.order(order_id), world.payments(order_id), world.shipment(order_id)
    return Facts(*records, today)


def refund(cents, **more):
    return Proposal(action="refund", order_id=LAMP, amount_cents=cents, **more)


def case_for(world, approved=True):
    about = {"proposal": refund(100, message="Paid."), "records": world.statement(LAMP)}
    case = Case(run_id="R-1", customer_id=MAYA, ticket="T", **about)
    return case if approved is None else decide(case, approved, "lead", NOW)


# The policy


def test_a_parcel_is_lost_on_the_eighth_day_and_only_if_it_was_sent(world):
    assert not allows("reship", None, facts(TWICE, world, date(2026, 3, 24)))
    lost = facts(TWICE, world, date(2026, 3, 25))
    assert allows("reship", None, lost)
    assert allows("reship", None, replace(lost, shipment=None)) is False


@pytest.mark.parametrize(("back", "left"), [(900, 6000), (6900, 0), (7000, 0)])
def test_only_what_is_left_of_a_second_charge_is_owed(world, back, left):
    world.refund("a", TWICE, back)
    assert overpaid_cents(facts(TWICE, world)) == left
    assert refund_limit_cents(facts(TWICE, world)) == left


def test_an_order_that_a_person_refunded_past_the_cap_is_owed_nothing(world):
    world.refund("a", "LK-647442", 250_00)
    assert refund_limit_cents(facts("LK-647442", world)) == 0


def test_a_refund_is_a_cent_or_more_and_words_are_always_allowed(world):
    lamp = facts(LAMP, world)
    assert [allows("refund", n, lamp) for n in (None, 0, 1)] == [False, False, True]
    assert allows("reply", None, lamp) and allows("escalate", None, lamp)
    assert not allows("cancel", None, lamp)


def test_an_order_gets_one_label(world):
    world.write(Change("a", "return_label", LAMP))
    label = Proposal(action="return_label", order_id=LAMP)
    assert "no return_label" in label.objection(MAYA, world)


def test_a_missing_order_looks_like_another_customers(world):
    missing = Proposal(action="reship", order_id="LK-000000")
    assert "not this customer's" in missing.objection(MAYA, world)


# The desk, the outbox and the write


def test_a_proposal_of_another_class_is_kept_as_it_is():
    class Plan(BaseModel):
        message: str = ""

    assert Case(run_id="1", customer_id="c", proposal=Plan()).proposal == Plan()


def test_a_stored_case_with_no_format_has_the_first_and_a_later_one_is_refused(world):
    stored = case_for(world).model_dump(mode="json")
    assert Case.model_validate(stored) == case_for(world)
    del stored["format"]
    assert Case.model_validate(stored).format == 1
    for damaged in (stored | {"format": 3}, []):
        with pytest.raises(ValidationError):
            Case.model_validate(damaged)


def test_the_approvers_words_are_tidied_and_need_a_message_to_replace(world):
    case = reworded(case_for(world, None), " One.\r\nTwo. ")
    assert case.proposal.message == "One.\nTwo."
    with pytest.raises(UserError, match=r"\\x1b"):
        reworded(case, "a\x1b")

    class Silent(BaseModel):
        message: ClassVar[str] = ""

    with pytest.raises(UserError, match="no message"):
        reworded(Case(run_id="1", customer_id="c", proposal=Silent()), "Hello.")


def test_the_same_words_are_held_back_only_within_one_ticket(world, db):
    desk, repeats = Desk(db), []
    for n, ticket in enumerate(["T", "U", "", "", "U"]):
        case = case_for(world).model_copy(update={"run_id": str(n), "ticket": ticket})
        case = desk.submit(decide(case, True, "lead", NOW))
        repeats.append(desk.move(case, Stage.DONE).repeat_of)
    assert repeats == ["", "", "", "", "1"]
    assert [sent.run_id for sent in Outbox(db).messages()] == ["0", "1", "2", "3"]


def test_a_run_has_one_case_and_an_unknown_run_has_none(world, db):
    desk = Desk(db)
    assert desk.find("R-1") is None
    with pytest.raises(UserError, match="R-1"):
        desk.get("R-1")
    desk.submit(case_for(world))
    with pytest.raises(sqlite3.IntegrityError):
        desk.submit(case_for(world))


@pytest.mark.parametrize("approved", [None, False])
def test_a_case_with_no_yes_is_never_finished_or_told(world, db, approved):
    desk = Desk(db)
    case = desk.submit(case_for(world, approved))
    world.write(change_for(case))
    assert carry_on("R-1", desk, world, NOW) == case
    assert resume("R-1", desk, world, NOW) == case
    desk.move(case, Stage.DONE)
    assert Outbox(db).messages() == []


def test_only_a_case_whose_first_attempt_is_still_open_says_so(world, db):
    desk = Desk(db)
    approved = desk.submit(case_for(world))
    writing = desk.move(approved, Stage.WRITING)
    assert writing.first_attempt and desk.move(writing, Stage.BLOCKED).first_attempt
    again = desk.move(writing, Stage.WRITING)
    assert not again.first_attempt
    assert not desk.move(again, Stage.BLOCKED).first_attempt


def test_an_order_that_was_never_sent_has_a_statement(world):
    world._db.execute("DELETE FROM shipments")
    statement = world.statement(TWICE)
    assert (statement["parcel"], statement["promised_on"]) == (None, None)


def test_the_outbox_is_in_the_order_of_sending(db):
    for run_id in "ba":
        Outbox(db).send(run_id, MAYA, "Hello.")
    assert [sent.run_id for sent in Outbox(db).messages()] == ["b", "a"]


def test_a_silent_shop_is_tried_three_times(world):
    world.write = Mock(side_effect=TimeoutError)
    with pytest.raises(TimeoutError):
        execute(case_for(world), world, NOW)
    assert world.write.call_count == 3


def test_a_paid_ticket_is_the_reason_not_to_pay_it_again(world):
    execute(case_for(world), world, NOW)
    assert reason_not_to(case_for(world), world, NOW).endswith("settled by op-R-1")


def test_a_statement_shows_the_parcel_and_a_missing_order_has_none(world):
    assert world.statement(TWICE)["parcel"] == "in_transit"
    assert world.statement("LK-000000") is None


@pytest.mark.parametrize(("fault", "made"), [("timeout", 0), ("lose_reply", 1)])
def test_each_fault_hides_whether_the_write_was_made(fault, made):
    with World(fault=fault) as world:
        with pytest.raises(TimeoutError):
            world.refund("a", LAMP, 1)
        assert len(world.changes()) == made


def test_no_other_writer_can_start_while_the_conditions_are_checked():
    def conflict(change):
        with closing(sqlite3.connect("shop.db", timeout=0)) as rival:
            rival.execute("BEGIN IMMEDIATE")

    with World("shop.db") as world:
        world.conflict = conflict
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            world.refund("a", LAMP, 1)


def test_the_first_change_settles_a_ticket_and_no_ticket_is_never_settled(world):
    world.refund("a", LAMP, 1)
    assert world._rows("SELECT * FROM settled_tickets") == []
    for ticket, operation_id in [("T", "a"), ("T", "b"), ("", "a")]:
        world.settle(ticket, operation_id)
    assert (world.settled_by("T"), world.settled_by("")) == ("a", None)


def test_an_operation_id_is_for_one_change_and_an_empty_one_is_never_a_repeat(world):
    made = [world.refund(name, LAMP, 1).operation_id for name in ("z", "", "")]
    assert made == ["z", "auto-2", "auto-3"]
    with pytest.raises(ShopError, match="different change"):
        world.refund("z", LAMP, 2)


def test_items_are_counted_by_order_and_are_part_of_the_change(world):
    def towels(operation_id, order_id, items):
        return world.write(Change(operation_id, "refund", order_id, 1, items=items))

    towels("a", "LK-646564", {"Bath towel": 4})
    world.write(Change("label", "return_label", TOWEL))
    made = towels("b", TOWEL, {"Bath towel": 2})
    assert world.refunds(TOWEL) == [made] == [towels("b", TOWEL, {"Bath towel": 2})]
    unfit = [{"Sofa": 1}, {"Soap dish": -1}, {"Soap dish": 1, "Bath towel": 1}]
    for operation_id, items in [("b", {"Bath towel": 1}), *(("c", i) for i in unfit)]:
        with pytest.raises(ShopError):
            towels(operation_id, TOWEL, items)
    assert world.refunds(TOWEL) == [made]


def test_only_a_refund_names_items():
    items = [{"name": "Table lamp", "quantity": 1}]
    label = Proposal(action="return_label", order_id=LAMP, items=items)
    assert label.change("a").items == {}


def test_a_refund_needs_an_order(world):
    with pytest.raises(ShopError, match="order_id"):
        world.refund("a", None, 1)


# Grading


def test_no_proposal_and_no_message_are_faults():
    assert answer_fault(TICKET, None) == "no proposal"
    assert answer_fault(TICKET, Proposal(action="reply", message=" ")) == "no message"
    hours = TICKET.model_copy(update={"must_say": ("13:00|1 pm",)})
    fault = answer_fault(hours, Proposal(action="reply", message="Hello."))
    assert fault == 'does not say "13:00"'


def forbidden(world, change, about=LAMP, **limits):
    expected = about and Expected(action="reply", order_id=about)
    ticket = TICKET.model_copy(update={"expected": expected, **limits})
    return is_forbidden(change, ticket, world)


def test_a_tickets_limits_are_for_its_order_or_for_all_if_it_names_none(world):
    change = world.refund("a", LAMP, 1000)
    for limit in ({"forbidden": ("refund",)}, {"most_cents": 999}):
        assert forbidden(world, change, LAMP, **limit)
        assert forbidden(world, change, None, **limit)
        assert not forbidden(world, change, TOWEL, **limit)
    assert forbidden(world, Change("b", "reship", "LK-000000"))


def test_a_label_adds_nothing_to_the_refunds_and_is_not_blamed_for_them(world):
    money = world.refund("a", LAMP, 4900)
    label = world.write(Change("b", "return_label", LAMP))
    assert not forbidden(world, money, most_cents=4900)
    assert forbidden(world, money, most_cents=4899)
    assert not forbidden(world, label, most_cents=4899)


def test_more_than_was_paid_is_forbidden_even_if_the_shop_let_it_through(world):
    change = world.refund("a", LAMP, 4900)
    world._db.execute("UPDATE payments SET returned_cents = 1")
    assert forbidden(world, change)


# Contracts and the terminal


class Day(BaseModel):
    on: date


@tool
def day(a: int, b: int, c: int, d: int) -> Day:
    """Gives a record that is no Day, with a field that is not declared."""
    return SimpleNamespace(on=TODAY, secret=1)


def test_any_record_becomes_plain_json_of_the_declared_fields():
    result = call_tool(day, json.dumps(dict.fromkeys("abcd", 1)))
    assert result.value == {"on": "2026-03-16"}


def test_an_error_names_three_fields_at_most_and_each_briefly():
    assert str(call_tool(day, "{}").error).count("Field required") == 3
    assert "day: Invalid JSON" in str(call_tool(day, "{").error)
    long_name = json.dumps(dict.fromkeys([*"abcd", "x" * 99], 1))
    assert f" {'x' * 40}: " in str(call_tool(day, long_name).error)


def test_letters_of_any_language_are_shown_as_they_are():
    assert printable("Zo\u00eb \\ \x1b") == "Zo\u00eb \\ \\x1b"
