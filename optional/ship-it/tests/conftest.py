"""The service on fresh data. A fixture imports its own part, so checks are quick."""

from queue import Queue
from types import SimpleNamespace

import pytest


@pytest.fixture
def store(tmp_path):
    from ship_it.settings import practice_settings
    from ship_it.store.opening import open_store

    return open_store(practice_settings(8000, folder=tmp_path))


@pytest.fixture
def service(tmp_path):
    """The real web server. Its worker takes turns only when a test calls `work`."""
    from resolver.tickets import find_ticket
    from ship_it.dev.practice import serving
    from ship_it.dev.visitor import Visitor
    from ship_it.safeguards.spans import tracing
    from ship_it.store import runs
    from ship_it.workers.investigate import investigate
    from ship_it.workers.turn import Worker

    def work(model=None):
        helpers = Queue()
        helpers.put(SimpleNamespace(call=lambda t, _: investigate(store, t, model)))
        with store.transaction() as db:
            runs.make_all_due(db)
            due = runs.due(db, 100)
        with tracing(store.settings) as tracer:
            for run_id, at in due:
                Worker(store, helpers, tracer).take_turn(str(at), run_id)

    def waiting(ticket_id):
        """Deliver a practice ticket, make its proposal, and give the run's ID."""
        sent = find_ticket(ticket_id).model_dump(include={"id", "customer_id", "text"})
        run_id = lead.deliver(**sent).json()["run_id"]
        work()
        return run_id

    def paid():
        with store.shop_to_read() as world:
            return [change.amount_cents for change in world.changes()]

    with serving(folder=tmp_path) as (store, desk), Visitor(store.settings) as lead:
        lead.sign_in("lead")
        yield SimpleNamespace(
            store=store, desk=desk, lead=lead, work=work, waiting=waiting, paid=paid
        )
