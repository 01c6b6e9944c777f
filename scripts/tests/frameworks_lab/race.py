"""Two processes write to one order on PostgreSQL, at the very same moment.

Nothing is left to luck. This process holds the writers' lock until the server shows
that both are waiting for it, so both have passed every check made before the write.
"""

import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from multiprocessing import get_context

import psycopg
from probe import COPY_ORDER

from ports import shop, steps
from ports.cases import open_case
from ports.postgres import PostgresWorld
from resolver.agentic import FakeModel, tool_call
from resolver.approval import Case, decide
from resolver.designs import Job
from resolver.designs.agent import propose
from resolver.systems import ShopError
from resolver.tickets import Ticket
from resolver.wiring import tools_for

ROUNDS = 10
# An order, and the refunds that two tickets ask for. Either is allowed by itself.
RACES = {
    "charged twice": ("LK-635310", [69_00, 69_00]),
    "cap": ("LK-649558", [114_00, 93_00]),
    "one item": ("LK-680392", [18_00, 18_00]),
}
ITEMS = {
    114_00: {"Serving tray": 6},
    93_00: {"Teaspoon set": 6, "Cake stand": 1},
}
WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted"


def check_outside_the_transaction():
    """The fault that the race has to find: test the conditions, and only then lock."""
    write = PostgresWorld.write

    def check_then_write(world, change):
        if problem := world.conflict(change):
            raise ShopError(problem)
        return write(world, replace(change, ticket="", only_if=None))

    PostgresWorld.write = check_then_write


def approved(name, order_id, cents, world):
    customer_id = world.order(order_id).customer_id
    answer = {"action": "refund", "order_id": order_id, "amount_cents": cents}
    items = ITEMS.get(cents, {}).items()
    answer["items"] = [{"name": name, "quantity": n} for name, n in items]
    look = tool_call("get_order", {"order_id": order_id})
    ticket = Ticket(id=name, customer_id=customer_id, text="A refund, please.")
    job = Job(
        ticket, FakeModel([look, json.dumps(answer)]), tools_for(customer_id, world)
    )
    case = open_case(job, propose, world)
    assert case.proposal.amount_cents == cents, case.proposal
    return decide(case, True, "lead", datetime.now(UTC)).model_dump_json()


def work(case_json):
    return Case.model_validate_json(steps.tell(steps.change_shop(case_json))).stage


def race(cases, pool, db):
    with db.transaction():
        db.execute("LOCK TABLE operations IN EXCLUSIVE MODE")
        results = [pool.submit(work, case) for case in cases]
        while db.execute(WAITING).fetchone() != (2,):
            assert not any(each.done() for each in results), "One did not wait."
            time.sleep(0.01)
    return sorted(each.result() for each in results)


def main(fault):
    shop.prepare_shop()
    found = {name: [] for name in RACES}
    with (
        ProcessPoolExecutor(2, get_context("spawn"), fault) as pool,
        psycopg.connect(shop.server_url(), autocommit=True) as db,
        shop.shop_to_read() as world,
        shop.open_outbox() as outbox,
    ):
        for n, (name, (old, amounts)) in enumerate([*RACES.items()] * ROUNDS, 1):
            new, before = f"LK-9{n:05}", len(outbox.messages())
            for statement in COPY_ORDER:
                db.execute(statement, {"old": old, "new": new, "n": n})
            cases = [
                approved(f"X-{n}-{k}", new, cents, world)
                for k, cents in enumerate(amounts)
            ]
            stages = race(cases, pool, db)
            sent = len(outbox.messages()) - before
            found[name].append([world.payments(new).refunded_cents, stages, sent])
    print(json.dumps(found))


if __name__ == "__main__":
    main(check_outside_the_transaction if sys.argv[1:] == ["faulty"] else None)
