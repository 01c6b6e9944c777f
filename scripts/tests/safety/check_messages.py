"""Whatever a model answers, each fact in a message that is sent is in the records.

The facts are read here with SQL, so nothing of the code that writes messages is used.
"""

import json
import random
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from typing import get_args

import pytest

from resolver.agentic import FakeModel, tool_call
from resolver.approval import Case
from resolver.checkpoints import carry_on
from resolver.claims import Problem
from resolver.designs import Job, agent
from resolver.desk import Desk
from resolver.outbox import Outbox
from resolver.proposals import Action, Topic
from resolver.systems import World
from resolver.tickets import typed_ticket
from resolver.wiring import tools_for
from resolver.workflow import resolve

NOW = datetime(2026, 3, 16, tzinfo=UTC)
LIE = "Zebra: we will refund $1,234.56 and a new sofa by 1 May 2030."
FACTS = """
    SELECT order_id, customer_id, orders.status, delivered_on, promised_on,
        (SELECT sum(amount_cents) FROM payments p WHERE p.order_id = orders.order_id),
        (SELECT sum(returned_cents) FROM payments p WHERE p.order_id = orders.order_id)
            + (SELECT total(amount_cents) FROM refunds r WHERE r.order_id = orders.order_id),
        (SELECT sum(quantity * price_cents) FROM items i WHERE i.order_id = orders.order_id)
    FROM orders LEFT JOIN shipments USING (order_id)
"""  # noqa: E501


def one_order_of_each_state():
    with World() as world:
        states = {}
        for order_id, _, status, came, due, paid, back, price in world._rows(FACTS):
            old, lost = (came or "9") < "2026-02-14", (due or "9") < "2026-03-09"
            many = len(world.order(order_id).items) > 1 and came and not old
            state = status, old, lost and not came, paid > price, back > 0, bool(many)
            states[state] = order_id
    return sorted(states.values())


def answers(order, dice):
    """Every problem, action and topic, with items and sums that fit and that don't."""
    item = dice.choice(order.items)
    some = [{"name": item.name, "quantity": dice.randint(1, item.quantity)}]
    lists = [some, [], [{"name": "sofa", "quantity": 1}], [some[0] | {"quantity": 99}]]
    base = {"order_id": order.order_id, "reason": LIE, "message": LIE}
    found = [base | {"problem": p, "items": some} for p in get_args(Problem)]
    found += [base | {"problem": "damaged", "items": items} for items in lists]
    found += [base | {"action": action} for action in get_args(Action)]
    found += [base | {"action": "reply", "topic": topic} for topic in get_args(Topic)]
    for cents in (1, item.price_cents, order.total_cents):
        refund = base | {"action": "refund", "amount_cents": cents}
        found += [refund | {"items": items} for items in lists]
    return found


def untruths(text, order_id, operation_id, world):
    def one(query, value):
        return [row if len(row) > 1 else row[0] for row in world._rows(query, value)]

    if quoted := re.search(r'"(.*)"', text):
        if not one("SELECT 1 FROM passages WHERE text = ?", quoted[1]):
            yield "the quotation"
        text = text.replace(quoted[0], "")
    [row] = one(f"{FACTS} WHERE order_id = ?", order_id)
    _, _, status, came, due, paid, back, price = row
    now = one("SELECT amount_cents FROM refunds WHERE operation_id = ?", operation_id)
    sums = {"have refunded": now, "already refunded": [back], "We took": [paid]}
    for words, amount in re.findall(r"(\w+ \w+) \$([\d,]+\.\d\d)", text):
        if int(re.sub(r"\D", "", amount)) not in sums.get(words, []):
            yield amount
    days = {"delivered on": came, "date is": due}
    for words, day in re.findall(r"(\w+ \w+) (\d+ \w+ \d{4})", text):
        if days.get(words) != f"{datetime.strptime(day, '%d %B %Y'):%Y-%m-%d}":
            yield day
    query = "SELECT lower(name), quantity FROM refunded_items WHERE operation_id = ?"
    listed = re.search(r"refunded \S+ for (.*) in order", text)
    parts = re.findall(r"(?:the|(\d+) x) ([^,]+)", listed[1] if listed else "")
    if {(name, int(n or 1)) for n, name in parts} != set(one(query, operation_id)):
        yield "the items"
    done = one("SELECT kind FROM changes WHERE order_id = ?", order_id)
    claims = {
        r"(?i)zebra|\$0\.00": False,
        rf"LK-(?!{order_id[3:]})": False,
        "issued a return label": "return_label" in done,
        r"sent order \S+ again": "reship" in done,
        "not been shipped": status == "processing",
        "have shipped": status == "shipped",
        "no extra charge": paid == price,
        r"(?<! 30) days after delivery": False,
        "days after delivery, and order": (came or "9") < "2026-02-14",
    }
    yield from (said for said, so in claims.items() if re.search(said, text) and not so)


def send(answer, customer_id, world, db):
    """Run and approve a ticket with this answer. Give its operation and message."""
    order_id, desk, outbox = answer["order_id"], Desk(db), Outbox(db)
    look, text = tool_call("get_order", {"order_id": order_id}), json.dumps(answer)
    ticket, model = typed_ticket(customer_id, "Help."), FakeModel([look, text, text])
    job = Job(ticket, model, tools_for(customer_id, world))
    run_id = f"R-{len(outbox.messages())}"
    proposal = resolve(job, agent.propose, world)
    desk.submit(Case(run_id=run_id, customer_id=customer_id, proposal=proposal))
    desk.decide(run_id, True, "lead", NOW)
    case = carry_on(run_id, desk, world, NOW)
    assert outbox.messages()[-1].run_id == run_id, "The customer heard nothing."
    return case.detail, outbox.messages()[-1].text


@pytest.mark.parametrize("order_id", one_order_of_each_state())
def test_every_message_agrees_with_the_records(order_id, world):
    order, dice = world.order(order_id), random.Random(order_id)
    script = answers(order, dice)
    dice.shuffle(script)  # They share a shop, so most meet an order that has changed.
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        for answer in script:
            operation_id, text = send(answer, order.customer_id, world, db)
            assert not list(untruths(text, order_id, operation_id, world)), text


@pytest.mark.parametrize(
    "text",
    [
        "We have refunded $49.00 for order LK-640436.",
        "We have already refunded $49.00.",
        "We will refund $49.00.",
        "It was delivered on 1 March 2026.",
        "We have refunded it for the table lamp in order LK-640436.",
        "We have issued a return label.",
        "Look at LK-615204.",
        'Our policy says: "All is free."',
    ],
)
def test_an_untrue_message_would_be_noticed(text, world):
    assert list(untruths(text, "LK-640436", "op-1", world))
