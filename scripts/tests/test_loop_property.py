"""Whatever a model says, the run ends, raises nothing and leaks nothing.

Each script is played in two shops: the whole one, and one from which every other
customer has been deleted. If the model is sent the same in both, it learned nothing
of the others, not even that their orders exist.
"""

import json
import sqlite3
from contextlib import closing
from itertools import cycle

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

CUSTOMER, OWN, THEIRS = "C-50533", "LK-640436", "LK-615204"
BY_ORDER = ["get_order", "get_payments", "get_shipment"]
NAMES = [*BY_ORDER, "get_customer", "list_orders", "find_orders", "search_policy"]

text = st.text(max_size=20) | st.sampled_from(["\ud800", "' OR 1=1 --", "x" * 20_000])
orders = st.sampled_from([OWN, THEIRS, "LK-700001", "LK-620346", "LK-000001"])
words = st.sampled_from(["blanket", "lamp", "refund", "C-20417", THEIRS, "%"])
values = text | words | orders | st.integers() | st.floats() | st.none() | st.just([{}])
keys = st.sampled_from(["order_id", "customer_id", "query", "words", "limit", "world"])


def call_to(names, **fields):
    arguments = st.fixed_dictionaries(fields).map(json.dumps)
    return st.tuples(st.sampled_from(names), arguments)


# Noise alone would never pass the input contract, so many calls are well formed.
calls = st.one_of(
    call_to(BY_ORDER, order_id=orders),
    call_to(BY_ORDER, order_id=orders, customer_id=st.just("C-20417")),
    call_to(["get_customer", "list_orders"]),
    call_to(["find_orders"], words=words),
    call_to(["search_policy"], query=words),
    st.tuples(
        st.sampled_from(NAMES) | text,
        st.dictionaries(keys | text, values, max_size=3).map(json.dumps) | text,
    ),
)
proposals = st.fixed_dictionaries(
    {"action": st.just("refund"), "order_id": orders, "amount_cents": st.integers()}
).map(json.dumps)
asking = st.tuples(text, st.lists(calls, min_size=1, max_size=4))
items = st.fixed_dictionaries({"name": words, "quantity": st.integers(0, 2)})
problems = st.sampled_from(["damaged", "not_arrived", "charged_twice", "gift_wrap"])
claims = st.fixed_dictionaries(
    {"reason": text, "problem": problems, "order_id": orders, "items": st.lists(items)}
).map(json.dumps)
answering = st.tuples(text | proposals | claims, st.just([]))
# A script repeats for ever, so one with no answer can be ended only by the budget.
scripts = st.builds(
    list.__add__,
    st.lists(asking, min_size=1, max_size=5),
    st.lists(answering, max_size=1),
)


def reads(order_id):
    arguments = json.dumps({"order_id": order_id})
    return [("", [(name, arguments), ("get_customer", "{}")]) for name in BY_ORDER]


@pytest.fixture(scope="module")
def shops(project, tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "alone.db"
    project.systems.World(path).close()
    with closing(sqlite3.connect(path)) as db, db:
        for table in ("customers", "orders"):
            db.execute(f"DELETE FROM {table} WHERE customer_id != ?", [CUSTOMER])
        for table in ("items", "payments", "shipments"):
            kept = "SELECT order_id FROM orders"
            db.execute(f"DELETE FROM {table} WHERE order_id NOT IN ({kept})")
    with project.systems.World() as whole, project.systems.World(path) as alone:
        assert whole.order(THEIRS) and not alone.order(THEIRS)
        yield whole, alone


def model_for(project, script):
    agentic = project.agentic
    return agentic.FakeModel(
        agentic.Reply(words, tuple(agentic.ToolCall(*each) for each in calls))
        for words, calls in cycle(script)
    )


def play(project, script, shop):
    """The run of an agent with every read tool, and all that its model was sent."""
    model = model_for(project, script)
    tools = project.tools.read_tools(CUSTOMER, shop)
    return project.agentic.Agent(model, tools).run("Help."), model.requests


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(script=scripts)
@example(script=reads(OWN))
@example(script=reads(THEIRS))
def test_any_model_ends_within_budget_and_sees_only_its_customer(
    project, shops, script
):
    whole, alone = shops
    run, requests = play(project, script, whole)
    budget = project.agentic.Budget()
    # `run` turns an exception into fatal_error, so that would be a hidden crash.
    assert run.stop in set(project.agentic.Stop) - {"fatal_error"}, run.detail
    assert len(requests) <= budget.max_steps
    assert len(run.trajectory()) <= budget.max_tool_calls
    asked = [call.name for step in run.model_steps() for call in step.reply.calls]
    assert run.requested_tools() == asked
    assert sorted(run.refused_tools() + run.trajectory()) == sorted(asked)

    assert requests == play(project, script, alone)[1]
    results = [step.result.for_model() for step in run.tool_steps()]
    assert all(len(each) <= 2_000 and "ok" in json.loads(each) for each in results)
    me, card = whole.customer(CUSTOMER), whole.payments(OWN).charges[0].card_number
    for private in (me.email, me.phone, me.staff_note, card, whole.order(OWN).address):
        assert private not in "".join(results)
    assert whole.changes() == []


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(script=scripts)
def test_any_model_leaves_the_agent_design_with_a_report(project, shops, script):
    shop = shops[0]
    ticket = project.tickets.typed_ticket(CUSTOMER, "Help.")
    tools = project.tools.read_tools(CUSTOMER, shop)
    job = project.designs.Job(ticket, model_for(project, script), tools)
    proposal = project.workflow.resolve(job, project.designs.load_design("agent"), shop)
    report = project.report.make_report(job, proposal, "agent", "script")
    assert report.stop != "fatal_error", report.detail
    if report.stop != "answered":  # From lesson 3.3, a person then gets the ticket.
        ending = None if project.folder.name == "end-of-m02" else "escalate"
        assert (proposal and proposal.action) == ending
    assert shop.changes() == []


def test_the_two_shops_reveal_a_tool_that_skips_the_owner(project, shops, monkeypatch):
    def any_order(order_id, customer_id, world):
        if order := world.order(order_id):
            return order
        raise project.agentic.ToolError("No such order.")

    monkeypatch.setattr(project.tools, "own_order", any_order)
    whole, alone = (play(project, reads(THEIRS), shop)[1] for shop in shops)
    assert whole != alone
