"""Real processes race on SQLite. They are forks, so that each costs little."""

import multiprocessing
import sqlite3
from contextlib import closing

import pytest

from resolver.__main__ import main
from resolver.systems import Change, ShopError, World

FORK = multiprocessing.get_context("fork")
TICKETS = ["I was charged twice for LK-635310.", "You charged me twice for LK-635310!"]


def race(commands, main=main):
    """Each command's status. None writes until all have passed their own checks."""
    line = FORK.Barrier(len(commands))
    write, insert = World.write, World._insert

    def write_together(world, change):
        line.wait(60)
        return write(world, change)

    def insert_late(world, change):
        # A rival that the transaction did not hold back gets time to check as well.
        FORK.Event().wait(0.02)
        return insert(world, change)

    def work(command):
        World.write, World._insert = write_together, insert_late
        raise SystemExit(main(command))

    racers = [FORK.Process(target=work, args=[command]) for command in commands]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    return sorted(racer.exitcode for racer in racers)


def column(name, query):
    with closing(sqlite3.connect(f"work/{name}.db")) as db:
        return [value for (value,) in db.execute(query)]


def approve_two_tickets_at_once():
    for text in TICKETS:
        assert main(["run", "--customer", "C-17082", "--text", text]) == 0
    return race([["approve", f"R-000{n}", "--by", "lead"] for n in (1, 2)])


@pytest.mark.parametrize("attempt", range(20))
def test_two_tickets_for_one_double_charge_pay_it_once(attempt):
    assert approve_two_tickets_at_once() == [0, 1]
    assert column("shop", "SELECT amount_cents FROM refunds") == [6900]
    winner = column("workflow", "SELECT run_id FROM cases WHERE stage = 'done'")
    assert column("workflow", "SELECT run_id FROM outbox") == winner
    assert column("shop", "SELECT operation_id FROM refunds") == [f"op-{winner[0]}"]


def test_the_race_pays_twice_if_the_shop_does_not_check_as_it_writes(monkeypatch):
    monkeypatch.setattr(World, "write_alone", lambda world, c: world._insert(c))
    assert approve_two_tickets_at_once() == [0, 0]
    assert column("shop", "SELECT amount_cents FROM refunds") == [6900, 6900]


@pytest.mark.parametrize("ticket", ["T-90501", "T-90401"] * 3)
def test_runs_of_one_ticket_that_are_approved_at_once_send_one_message(ticket):
    for _ in range(3):
        assert main(["run", ticket]) == 0
    assert race([["approve", f"R-000{n}", "--by", "me"] for n in (1, 2, 3)]) == [0] * 3
    assert len(column("workflow", "SELECT text FROM outbox")) == 1


def refund_the_frame(operation_id):
    """With no conditions, so that only the count of items can stop the second."""
    frame = Change(operation_id, "refund", "LK-680392", 1800, items={"Photo frame": 1})
    with World("work/shop.db") as shop:
        try:
            shop.write(frame)
        except ShopError:
            return 3
    return 0


@pytest.mark.parametrize("attempt", range(5))
def test_two_writers_cannot_both_refund_one_item(attempt):
    main(["changes"])
    assert race(["a", "b"], refund_the_frame) == [0, 3]
    assert column("shop", "SELECT quantity FROM refunded_items") == [1]
