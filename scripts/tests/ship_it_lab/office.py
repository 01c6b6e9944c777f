"""A support team's day: the real pages and help desk, and a worker on demand.

The files here run in the lab's environment, with this one as a pytest plugin.
With SHIP_TEST_SERVER set, each office empties that throwaway PostgreSQL database.
"""

import html
import itertools
import json
import os
import re
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from queue import Queue
from types import SimpleNamespace
from uuid import uuid4

import psycopg
import pytest
from opentelemetry.trace import NoOpTracer

from resolver.tickets import find_ticket
from ship_it.dev.practice import serving, wait_until
from ship_it.dev.visitor import Visitor
from ship_it.safeguards import caps, sender
from ship_it.store import runs
from ship_it.workers.dispatch import working
from ship_it.workers.investigate import investigate
from ship_it.workers.turn import Worker

OPEN_TABS = ("waiting", "to-answer", "working", "stuck")


def new_database():
    """The settings that choose it."""
    if not (server := os.getenv("SHIP_TEST_SERVER")):
        return {}
    with psycopg.connect(server, autocommit=True) as db:
        db.execute("DROP SCHEMA IF EXISTS public, dbos CASCADE")
        db.execute("CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC")
    return {"database_url": server, "machine": "test"}


class Office:
    def __init__(self, store, desk, stack):
        self.store, self.desk, self.stack = store, desk, stack
        self.lead = self.person("lead")

    def person(self, name):
        visitor = self.stack.enter_context(Visitor(self.store.settings))
        visitor.sign_in(name)
        return visitor

    def deliver(self, like, run_id=None, **changes):
        """Deliver a practice ticket, perhaps under another ID."""
        sent = find_ticket(like).model_dump(include={"id", "customer_id", "text"})
        sent |= {"id": run_id or like} | changes
        assert self.lead.deliver(**sent).is_success
        return sent["id"]

    def waiting(self, like, run_id=None, **changes):
        run_id = self.deliver(like, run_id, **changes)
        self.work(run_id)
        return run_id

    def worker(self, call=None):
        helpers = Queue()
        call = call or (lambda ticket, _: investigate(self.store, ticket))
        helpers.put(SimpleNamespace(call=call))
        return Worker(self.store, helpers, NoOpTracer())

    def due(self):
        """Every run that a worker would come to, in time."""
        with self.store.transaction() as db:
            runs.make_all_due(db)
            return [run_id for run_id, _ in runs.due(db, 1000)]

    def work(self, only=None, call=None):
        for run_id in self.due():
            if only in (None, run_id):
                self.worker(call).take_turn(uuid4().hex, run_id)

    def entry(self, run_id):
        with self.store.transaction() as db:
            return runs.find(db, run_id)

    def a_day_passes(self, run_id):
        entry = self.entry(run_id)
        if decision := entry.case and entry.case.decision:
            old = decision.model_copy(update={"at": decision.at - timedelta(hours=25)})
            entry.case = entry.case.model_copy(update={"decision": old})
            with self.store.transaction() as db:
                runs.save(db, entry)

    def switch(self, to):
        self.lead.post("/switch", data=self.lead.form_on("/") | {"to": to})

    def listed(self, query):
        return re.findall(r'<li id="([^"]+)"', self.lead.get(f"/?{query}").text)

    def text(self, path):
        return text_of(self.lead.get(path))

    def changes(self):
        """What the shop has done to orders."""
        with self.store.shop_to_read() as world:
            return [change for change in world.changes() if change.order_id]

    def paid(self):
        return [change.amount_cents for change in self.changes()]

    def told(self, run_id, kind="answer"):
        key = f"{run_id}.{kind}"
        return [message["text"] for message in self.desk.told if message["key"] == key]

    def spent(self, unit):
        with self.store.transaction() as db:
            return caps.spent(db, unit, caps.today())


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.text)).split())


def buttons_on(page):
    return re.findall(r'name="verdict" value="(\w+)"', page.text)


@contextmanager
def opened(folder, **settings):
    settings = {"requests_a_minute": 10**6} | (settings or new_database())
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(sender, "FIRST_WAIT_SECONDS", 0)
        yield Office(*stack.enter_context(serving(folder=folder, **settings)), stack)


@pytest.fixture(name="office")
def an_office(tmp_path):
    with opened(tmp_path) as office:
        yield office


if __name__ == "__main__":  # For a browser test, which leaves its orders in files.
    with opened(Path("work")) as office, working(office.store):
        for order in (Path(f"order-{n}") for n in itertools.count()):
            wait_until(order.exists, 900)
            print(order, json.dumps(eval(order.read_text())), flush=True)
