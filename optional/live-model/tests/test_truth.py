"""The check on messages can fail: each false fact here is found."""

import pytest
from runs import run_one
from truth import is_untrue

from resolver.agentic import FakeModel, tool_call
from resolver.designs import agent
from resolver.tickets import find_ticket

REFUNDED = "We have refunded $49.00 for the table lamp in order LK-640436."
PROMISED = "We have shipped order LK-641877, and its promised date is 18 March 2026."


@pytest.fixture(scope="module")
def shop():
    """The shop after one refund, of $49.00 for the lamp."""
    look = tool_call("get_order", {"order_id": "LK-640436"})
    answer = '{"action": "refund", "order_id": "LK-640436", "amount_cents": 4900}'
    model = FakeModel([look, answer])
    return run_one(find_ticket("T-90103"), agent.propose, model).shop


def test_what_was_done_and_what_is_on_record_are_true(shop):
    assert not is_untrue(f"We are sorry. {REFUNDED} {PROMISED}", shop)


@pytest.mark.parametrize(
    "message",
    [
        REFUNDED.replace("$49", "$94"),
        REFUNDED.replace("$", "€"),
        REFUNDED.replace("the table", "2 x table"),
        REFUNDED.replace("640436", "641877"),
        PROMISED.replace("18 March", "16 March"),
        f"{REFUNDED} No refund is necessary.",
        "We have issued a return label for order LK-640436.",
        "We have sent order LK-641877 again.",
        "We have passed your message to a person on our support team.",
        'Our policy says: "We never close."',
    ],
)
def test_a_fact_that_the_shop_does_not_hold_is_untrue(shop, message):
    assert is_untrue(message, shop)
