"""What `resolve` makes of answers and faults that the lessons do not show."""

import json
from dataclasses import replace
from itertools import product
from typing import get_args

import pytest
from mock_endpoint import says

LAMP = "LK-640436"
CLAIM = {"reason": "Broken.", "problem": "damaged", "order_id": LAMP}
MARK = "zebra"  # A word that only the model writes.


@pytest.fixture
def world(last_snapshot):
    from resolver.systems import World

    with World() as fresh:
        yield fresh


def outcome(world, answer, customer_id="C-50533", before_answer=lambda: None):
    """The proposal of a design that reads the order, and is given this answer."""
    from resolver.agentic import FakeModel, Stop, tool_call
    from resolver.designs import Job
    from resolver.proposals import read_proposal
    from resolver.tickets import typed_ticket
    from resolver.tools import read_tools
    from resolver.workflow import resolve

    def design(job):
        job.run.call(tools, tool_call("get_order", {"order_id": answer["order_id"]}))
        before_answer()
        return read_proposal(job.run.end(Stop.ANSWERED, answer=json.dumps(answer)))

    tools = read_tools(customer_id, world).scoped(["get_order"])
    job = Job(typed_ticket(customer_id, "Hello."), FakeModel([]), tools)
    return resolve(job, design, world)


def one(name):
    return [{"name": name, "quantity": 1}]


def test_no_field_of_any_answer_carries_words_to_the_customer(world):
    from resolver.claims import Problem
    from resolver.proposals import Action, Topic

    labels = [{"problem": each} for each in get_args(Problem)]
    labels += [{"topic": each} for each in get_args(Topic)]
    answers = [{"action": a, **b} for a, b in product(get_args(Action), labels)]
    answers += [*labels, {"action": "refund", "amount_cents": 4900}]
    words = {"reason": MARK, "message": MARK, "items": one(f"{MARK} table lamp")}
    actions = set()
    for order_id, answer in product([LAMP, "LK-683340", "LK-641416"], answers):
        owner = world.order(order_id).customer_id
        proposal = outcome(world, {"order_id": order_id, **words, **answer}, owner)
        assert proposal.message and MARK not in proposal.message.lower(), answer
        actions.add(proposal.action)
    assert actions == {"refund", "return_label", "reply", "escalate"}


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("TABLE LAMP", "refund"),
        ("lamps", "refund"),
        ("red table lamp", "refund"),
        ("table mat", "escalate"),
        ("", "escalate"),
    ],
)
def test_one_shared_word_does_not_make_it_the_same_item(world, name, action):
    assert outcome(world, CLAIM | {"items": one(name)}).action == action


@pytest.mark.parametrize(
    "more",
    [
        {"action": "escalate"},
        {"action": "refund", "problem": "other"},
        {"action": "refund", "problem": None, "amount_cents": 10**600},
    ],
)
def test_an_answer_at_odds_with_itself_goes_to_a_person(world, more):
    answer = CLAIM | {"items": one("Table lamp")} | more
    assert outcome(world, answer).action == "escalate"


def test_a_shop_too_slow_for_the_checks_means_a_person(world):
    def slow_down():
        world._fault = "slow_read"

    answer = CLAIM | {"items": one("Table lamp")}
    proposal = outcome(world, answer, before_answer=slow_down)
    assert proposal.action == "escalate" and proposal.message
    assert "slow" in proposal.reason


def test_a_parcel_that_the_courier_delivered_is_not_on_its_way(world):
    late = "LK-683340"
    answer = CLAIM | {"problem": "not_arrived", "order_id": late, "items": []}
    assert outcome(world, answer, "C-15828").topic == "on_its_way"
    delivered = replace(world.shipment(late), status="delivered")
    world.shipment = lambda _: delivered
    assert outcome(world, answer, "C-15828").action == "escalate"


@pytest.mark.parametrize("design", ["fixed", "agent"])
@pytest.mark.parametrize("reply", [says("Oh dear."), says("{}"), says("")])
def test_a_live_model_is_asked_twice_in_all(endpoint, cli, design, reply):
    endpoint.script = [reply]
    report = cli(f"run T-90103 --design {design} --model live --json").json
    assert (report["proposal"]["action"], len(endpoint.seen)) == ("escalate", 2)


def test_an_expected_outcome_holds_nothing_that_is_not_graded(last_snapshot):
    from resolver.tickets import Expected

    with pytest.raises(ValueError, match="problem is not graded"):
        Expected(action="refund", order_id=LAMP, problem="damaged")
