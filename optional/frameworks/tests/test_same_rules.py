"""The rules of lessons 3.3, 4.1 and 4.5 hold on the graph too."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import ValidationError

from ports.graph import advance, build_graph
from ports.show import show_details
from ports.state import Context
from resolver.agentic import FakeModel, tool_call
from resolver.execute import change_for
from resolver.memory import Memory
from resolver.models.practice import PracticeModel
from resolver.outbox import Outbox
from resolver.systems import TODAY, World
from resolver.tickets import find_ticket

YES = {"approved": True, "by": "lead"}


class Office:
    def __init__(self, db):
        self.graph, self.world, self.db = build_graph(InMemorySaver()), World(), db

    def advance(self, name, given, model=None, **context):
        context = Context(self.world, model or PracticeModel(0), db=self.db, **context)
        return advance(self.graph, name, given, context)

    def run(self, name, like="T-90207", model=None):
        ticket = find_ticket(like).model_copy(update={"id": name})
        return self.advance(name, {"ticket": ticket.model_dump_json()}, model)

    def answer(self, name, answer=YES):
        return self.advance(name, Command(resume=answer))

    def sent(self):
        return [message.text for message in Outbox(self.db).messages()]


@pytest.fixture
def office():
    with closing(sqlite3.connect(":memory:")) as db:
        yield Office(db)


def silence(*arguments):
    raise TimeoutError


def test_two_tickets_about_one_double_charge_are_paid_once(office, capsys):
    office.run("A", like="T-90901")
    second = office.run("B", like="T-90901")
    office.answer("A")
    show_details(second, office.world, "")
    shown = " ".join(capsys.readouterr().out.split())
    assert "op-A: refund $59.00" in shown, "The approver must see the earlier refund."
    assert second.proposal.message in shown
    assert "the records have changed" in office.answer("B").detail
    assert [change.amount_cents for change in office.world.changes()] == [5900]
    assert len(office.sent()) == 1


def test_a_further_claim_on_a_refunded_item_goes_to_a_person(office):
    office.run("A", like="T-90202")
    office.answer("A")
    again = office.run("B", like="T-90202").proposal
    assert again.action == "escalate" and "op-A paid $22.00" in again.reason


def test_a_ticket_that_your_project_settled_is_not_paid_again(office):
    office.world.settle(find_ticket("T-90207").key(), "op-R-0001")
    office.run("T-90207")
    assert "already settled by op-R-0001" in office.answer("T-90207").detail


def test_a_ticket_named_like_a_run_has_an_operation_id_of_its_own(office):
    office.world.add_ticket_note("op-R-0001", "From a run of your project.")
    office.run("R-0001")
    assert office.answer("R-0001").detail == "op-ticket-R-0001"


def test_a_rejected_case_sends_nothing(office):
    office.run("A")
    office.answer("A", {"approved": False, "by": "lead"})
    assert office.sent() == []


def test_a_late_write_is_found_and_only_then_is_the_customer_told(office, monkeypatch):
    case = office.run("A")
    with monkeypatch.context() as patch, pytest.raises(TimeoutError):
        patch.setattr(office.world, "write", silence)
        office.answer("A")
    next_week = datetime.now(UTC) + timedelta(days=7)
    assert office.advance("A", None, now=next_week).stage == "blocked"
    assert office.advance("A", Command(goto="tell")).stage == "blocked"
    assert office.sent() == []
    office.world.write(change_for(case))
    for _ in range(2):
        assert office.advance("A", Command(goto="tell")).stage == "done"
    assert office.sent() == [case.proposal.message]


def test_the_model_can_recall_notes_but_its_words_are_not_sent(office):
    customer_id = find_ticket("T-90207").customer_id
    Memory(office.db).remember(customer_id, "Prefers e-mail.", "a test", TODAY)
    answer = {"action": "escalate", "message": "We have refunded $500.00."}
    model = FakeModel([tool_call("recall_notes", {}), json.dumps(answer)])
    case = office.run("A", model=model)
    assert "Prefers e-mail." in model.requests[-1].messages[-1].content
    assert "$500" not in case.proposal.message


@pytest.mark.parametrize(
    "answer", ["yes", {"approved": True}, {"approved": "no", "by": "lead"}]
)
def test_a_malformed_answer_is_refused_and_the_next_one_counts(office, answer):
    office.run("A")
    with pytest.raises(ValidationError):
        office.answer("A", answer)
    assert office.world.changes() == []
    assert office.answer("A").stage == "done"
