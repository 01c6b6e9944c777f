"""When `resolve` asks again, hands over or gives up, and how it joins parts."""

import json

import pytest

from resolver.agentic import (
    Budget,
    FakeModel,
    Message,
    ModelError,
    Reply,
    Request,
    Stop,
)
from resolver.designs import Job, Split
from resolver.errors import UserError
from resolver.proposals import Proposal, read_proposal
from resolver.systems import World
from resolver.tickets import typed_ticket
from resolver.tools import read_tools
from resolver.workflow import resolve, with_replies

LAMP = "LK-640436"
WRAP = json.dumps({"reason": "", "problem": "gift_wrap", "order_id": None, "items": []})


def job_for(world, script=(), text="Do you wrap?", customer_id="C-50533"):
    ticket = typed_ticket(customer_id, text)
    return Job(ticket, FakeModel(script), read_tools(customer_id, world))


def say(job, words="Hello."):
    return job.run.ask(job.model, Request((Message("user", words),))).text


def asks_once(job):
    return read_proposal(job.run.end(Stop.ANSWERED, answer=say(job)))


def notes(job):
    return " ".join(getattr(step, "text", "") for step in job.run.steps)


def test_an_unknown_customer_is_refused(world):
    with pytest.raises(UserError, match="no customer C-00000"):
        resolve(job_for(world, [WRAP], customer_id="C-00000"), asks_once, world)


def test_a_ticket_for_a_person_has_a_finished_trace(world):
    job = job_for(world, text="I have called my lawyer.")
    assert resolve(job, asks_once, world).action == "escalate"
    assert job.run.stop is Stop.ANSWERED and "triage" in notes(job)


def test_a_shop_too_slow_for_the_checks_means_a_person():
    label = Proposal(action="return_label", order_id=LAMP)
    with World(fault="slow_read") as slow:
        assert resolve(job_for(slow), lambda job: label, slow).action == "escalate"


def test_a_server_that_is_down_leaves_the_ticket_to_be_run_again(world):
    job = job_for(world)
    assert resolve(job, asks_once, world) is None
    assert "end of its script" in job.run.detail


def test_a_fault_after_a_good_reply_is_not_a_bad_answer(world):
    def design(job):
        say(job)
        job.run.note("on to the next step")
        raise ModelError("The server is down.")

    assert resolve(job_for(world, ["Fine.", WRAP]), design, world) is None


def test_an_empty_reply_is_asked_for_again_from_where_the_run_stood(world):
    def design(job):
        say(job, "First.")
        say(job, "Second.")
        raise ModelError("The reply was empty.")

    job = job_for(world, ["Fine.", "", WRAP])
    assert resolve(job, design, world).action == "reply"
    assert job.model.requests[-1].messages[0].content == "Second."


def test_there_is_no_second_try_after_the_models_own(world):
    job = job_for(world, [Reply("Prose.", retried=True), WRAP])
    assert resolve(job, asks_once, world).action == "escalate"


def test_there_is_no_second_try_beyond_the_budget(world):
    job = job_for(world, [Reply("Prose.", tokens_out=Budget().max_tokens), WRAP])
    assert resolve(job, asks_once, world).action == "escalate"


@pytest.mark.parametrize(("stop", "asked"), [(Stop.STUCK, 1), (Stop.ANSWERED, 0)])
def test_a_run_with_no_answer_to_correct_goes_to_a_person(world, stop, asked):
    def design(job):
        for _ in range(asked):
            say(job)
        job.run.end(stop)

    assert resolve(job_for(world, [WRAP, WRAP]), design, world).action == "escalate"


def in_parts(job):
    return Split(action="escalate", parts={LAMP: asks_once, "LK-602118": asks_once})


def test_parts_are_merged_only_if_the_model_could_be_asked_about_each(world):
    job = job_for(world, [WRAP, WRAP])
    assert resolve(job, in_parts, world).action == "reply" and "merged 2" in notes(job)
    assert resolve(job_for(world, [WRAP]), in_parts, world) is None


def test_a_hand_over_does_not_tell_of_a_change_that_it_replaced():
    refund = Proposal(action="refund", order_id=LAMP, amount_cents=4900).with_message()
    assert with_replies(Proposal(action="escalate"), [refund]).message == ""


@pytest.mark.parametrize(("length", "action"), [(1000, "reply"), (1001, "escalate")])
def test_answers_too_long_for_one_message_go_to_a_person(length, action):
    parts = [Proposal(action="reply", message=m) for m in ("a", "b" * (length - 2))]
    assert with_replies(parts[0], parts).action == action
