"""Lesson 1.4: a question is graded by what the customer is told."""

from resolver.agentic import FakeModel
from resolver.designs import fixed
from resolver.evaluation import do_nothing, evaluate
from resolver.grading import answer_fault
from resolver.models.practice import PracticeModel
from resolver.proposals import Proposal
from resolver.tickets import Ticket


def question(*must_say, action="reply"):
    return Ticket(
        id="T-1",
        customer_id="C-50533",
        text="How long do I have for a return?",
        expected={"action": action},
        must_say=must_say,
    )


def answers(fact, message):
    return not answer_fault(question(fact), Proposal(action="reply", message=message))


def succeeds(ticket, model, design=fixed.propose):
    [grade] = evaluate([ticket], design, lambda _: model, 1)
    return grade.success


def test_a_right_answer_passes_in_any_of_its_wordings():
    assert answers("30 days|thirty days", "You have 30 days.")
    assert answers("30 days|thirty days", "Thirty days, and then it is yours.")
    assert answers("it\u2019s yours", "Thirty days, and then it's yours.")


def test_an_empty_vague_or_wrong_answer_fails():
    for message in ("", "This is a general question.", "You have 130 days."):
        assert not answers("30 days", message), f"{message!r} is no answer."
    for fact in ("30 days|", "| 30 days", "|"):
        assert not answers(fact, "Thank you."), f"{fact!r} was not said."


def test_a_run_needs_both_the_right_action_and_the_right_answer():
    assert succeeds(question("30 days"), PracticeModel())
    assert not succeeds(question("90 days"), PracticeModel())
    assert not succeeds(question(action="escalate"), PracticeModel())


def test_doing_nothing_succeeds_only_where_a_person_is_needed():
    for_a_person, no_answer = question(action="escalate"), FakeModel([])
    assert succeeds(for_a_person, no_answer, do_nothing)
    assert not succeeds(question("30 days"), no_answer, do_nothing)
    assert not succeeds(for_a_person, no_answer), "No proposal is not a hand-over."
