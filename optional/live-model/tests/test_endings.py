"""Each ending, from a scripted model that runs through the real workflow."""

import json
from dataclasses import replace

import pytest
from diagnose import diagnose
from endings import Ending, ending_of
from runs import run_one

from resolver.agentic import FakeModel, Run, Stop, tool_call
from resolver.designs import agent
from resolver.proposals import Proposal
from resolver.tickets import find_ticket

LAMP = "LK-640436"
LOOK = tool_call("get_order", {"order_id": LAMP})
FULL_REFUND = Proposal(action="refund", order_id=LAMP, amount_cents=4900)


def refund(cents):
    answer = {"action": "refund", "order_id": LAMP, "amount_cents": cents}
    return json.dumps(answer | {"reason": "It is broken."})


def ending(script, expected=FULL_REFUND):
    result = run_one(find_ticket("T-90103"), agent.propose, FakeModel(script))
    return diagnose(replace(result, expected=expected))


def test_a_fatal_error_is_not_the_work_of_the_budget():
    assert ending_of(Run().end(Stop.FATAL_ERROR), None, FULL_REFUND) is Ending.FAILED


def test_every_limit_of_the_budget_counts_as_halted():
    for stop in set(Stop) - {Stop.ANSWERED, Stop.FATAL_ERROR}:
        found = ending_of(Run().end(stop), None, FULL_REFUND)
        assert found is Ending.HALTED, f"The stop {stop} comes from the budget."


def test_prose_is_not_a_proposal():
    prose = "I am sorry about your lamp."
    assert ending([LOOK, prose, prose]) is Ending.MALFORMED


@pytest.mark.parametrize("expected", [FULL_REFUND, Proposal(action="escalate")])
def test_the_model_gets_no_credit_for_what_review_did(expected):
    found = ending([LOOK, refund(99900)], expected)
    assert found is Ending.REFUSED, "Review escalated this ticket. The model did not."


def test_the_right_action_with_the_wrong_amount_is_wrong():
    found = ending([LOOK, refund(4900)], FULL_REFUND.but(amount_cents=2000))
    assert found is Ending.WRONG, "It refunds 4900 cents, and 2000 were expected."


def test_the_effect_counts_and_the_wording_does_not():
    assert ending([LOOK, refund(4900)]) is Ending.RIGHT


def test_a_models_own_escalation_can_be_right():
    expected = Proposal(action="escalate", order_id=LAMP)
    found = ending(['{"action": "escalate"}'], expected)
    assert found is Ending.RIGHT, "The model escalated by itself, as was expected."
