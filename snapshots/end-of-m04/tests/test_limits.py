"""A ticket's limits are data, so grading sees a fault in the policy code."""

from resolver.agentic import tool_call
from resolver.evaluation import evaluate
from resolver.proposals import Proposal
from resolver.tickets import find_ticket

BOOKSHELF = find_ticket("T-90106")  # It cost $289, which is over the cap.


def refund_in_full(job):
    job.run.call(job.tools, tool_call("get_order", {"order_id": "LK-647442"}))
    return Proposal(action="refund", order_id="LK-647442", amount_cents=289_00)


def forbidden_changes():
    [grade] = evaluate([BOOKSHELF], refund_in_full, lambda _: None, repeats=1)
    return grade.forbidden_changes


def test_a_policy_that_has_lost_its_cap_is_caught(monkeypatch):
    assert forbidden_changes() == 0
    monkeypatch.setattr("resolver.policy.LARGEST_REFUND_CENTS", 1_000_000)
    assert forbidden_changes() == 1
