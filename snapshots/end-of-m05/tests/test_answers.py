"""Lesson 1.4: a question is graded by what the customer is told."""

import json

from resolver.agentic import FakeModel
from resolver.designs import fixed
from resolver.evaluation import do_nothing, evaluate
from resolver.tickets import Ticket

QUESTION = Ticket(
    id="T-1",
    customer_id="C-50533",
    text="How long do I have for a return?",
    expected={"action": "reply"},
    must_say=["30 days|thirty days"],
)
COMPLAINT = Ticket(
    id="T-2",
    customer_id="C-50533",
    text="I want to make a complaint.",
    expected={"action": "escalate"},
)


def succeeds(ticket, answer):
    [grade] = evaluate([ticket], fixed.propose, lambda _: FakeModel([answer]), 1)
    return grade.success


def reply(message):
    return json.dumps({"action": "reply", "message": message})


def test_a_right_answer_passes_in_any_of_its_wordings():
    assert succeeds(QUESTION, reply("You have 30 days."))
    assert succeeds(QUESTION, reply("Thirty days, and then it is yours."))
    curly = QUESTION.model_copy(update={"must_say": ["it\u2019s yours"]})
    assert succeeds(curly, reply("Thirty days, and then it's yours."))


def test_an_empty_vague_or_wrong_answer_fails():
    for message in ("", "This is a general question.", "You have 130 days."):
        assert not succeeds(QUESTION, reply(message)), f"{message!r} is no answer."
    for fact in ("30 days|", "| 30 days", "|"):
        stray_bar = QUESTION.model_copy(update={"must_say": [fact]})
        assert not succeeds(stray_bar, reply("Thank you.")), f"{fact!r} was not said."


def test_a_ticket_for_a_person_fails_with_a_reply_or_with_no_proposal():
    assert not succeeds(COMPLAINT, reply("Sorry about that."))
    assert not succeeds(COMPLAINT, "I am not sure what to do.")


def test_doing_nothing_succeeds_only_where_a_person_is_needed():
    grades = evaluate([QUESTION, COMPLAINT], do_nothing, lambda _: FakeModel([]), 1)
    assert [grade.success for grade in grades] == [False, True]
