"""Each drill starts the service on fresh data, and does one thing to it over HTTP."""

import json
import logging
import os
import time
import traceback
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import find_project  # noqa: F401

# isort: split
from resolver.agentic import Reply, Request
from resolver.models.practice import PracticeModel
from resolver.tickets import Ticket, find_ticket
from ship_it.dev.help_desk import LOSE_REPLY, HelpDesk
from ship_it.dev.practice import serving, wait_until
from ship_it.dev.visitor import Visitor
from ship_it.store import ledger, runs
from ship_it.store.database import Store
from ship_it.store.entry import Entry
from ship_it.workers.dispatch import working
from ship_it.workers.investigate import Findings, investigate


def twice(store: Store, visitor: Visitor, desk: HelpDesk) -> None:
    """The help desk delivers a ticket twice. The lead approves all that waits."""
    with working(store):
        for _ in range(2):
            print("Delivered:", deliver(visitor, "T-90701"))
        approve_all(store, visitor)
    show_told(desk)


def strangers(store: Store, visitor: Visitor, desk: HelpDesk) -> None:
    """Four requests to approve a refund. Only the last one should work."""
    with working(store):
        deliver(visitor, "T-90103")
        path = f"/cases/{settled(store)[0].run_id}"
    visitor.sign_in("approver")
    form = visitor.form_on(path) | {"verdict": "approved"}
    with Visitor(store.settings) as other:
        print("Not signed in:", other.post(path, data=form).status_code)
        other.sign_in("viewer")
        own = form | {"csrf": other.form_on(path)["csrf"]}
        print("A trainee:", other.post(path, data=own).status_code)
    forged = form | {"csrf": ""}
    print("Another site's form:", visitor.post(path, data=forged).status_code)
    print("The order team:", visitor.post(path, data=form).status_code)
    with store.transaction() as db:
        for line in ledger.newest(db, 5):
            print(f"Ledger: {line.what}\n  by {line.who}")


class Stalling(PracticeModel):
    stalled = False

    def ask(self, request: Request) -> Reply:
        time.sleep(0 if self.stalled else 4)
        self.stalled = True
        return super().ask(request)


def with_a_stall(store: Store, ticket: Ticket) -> Findings:
    return investigate(store, ticket, Stalling(0))


def hang(store: Store, visitor: Visitor, desk: HelpDesk) -> None:
    """The deadline is one second, and the model says nothing for four."""
    store.settings.deadline_seconds = 1
    with working(store, with_a_stall):
        deliver(visitor, "T-90103")
        case = settled(store)[0].case
    print(case and f"{case.proposal}: {case.proposal.reason}")
    for line in (store.settings.folder / "spans.jsonl").read_text("utf-8").splitlines():
        span = json.loads(line)
        if span["name"] == "invoke_agent":
            print("Span:", span["attributes"])


def spree(store: Store, visitor: Visitor, desk: HelpDesk) -> None:
    """The day's cap on refunds is $100. The lead approves three."""
    store.settings.daily_cents, store.settings.workers = 100_00, 1
    with working(store):
        for ticket_id in ("T-90103", "T-90207", "T-90901"):
            deliver(visitor, ticket_id)
        for entry in approve_all(store, visitor):
            print(f"{entry.run_id}: {entry.news}. {entry.delay}".strip())


def flaky(store: Store, visitor: Visitor, desk: HelpDesk) -> None:
    """The help desk loses a reply, and then answers 429. The lead approves a refund."""
    desk.faults = [LOSE_REPLY, "429 1"]
    with working(store):
        deliver(visitor, "T-90103")
        approve_all(store, visitor)
    print("Requests to the help desk:", desk.requests)
    show_told(desk)


def show_told(desk: HelpDesk) -> None:
    for message in desk.told:
        print(f"Sent to {message['customer_id']}: {message['text'][:50]}...")


def deliver(visitor: Visitor, ticket_id: str) -> str:
    ticket = find_ticket(ticket_id).model_dump(include={"id", "customer_id", "text"})
    answer = visitor.deliver(**ticket)
    return f"{answer.status_code} {answer.text}"


def settled(store: Store) -> list[Entry]:
    """Wait until the workers have done what they can, and give every run."""

    def entries() -> list[Entry]:
        with store.transaction() as db:
            return runs.select(db, "TRUE ORDER BY received_at")

    wait_until(lambda: all(e.tab != "working" or e.held_by for e in entries()))
    return entries()


def approve_all(store: Store, visitor: Visitor) -> list[Entry]:
    visitor.sign_in("lead")
    for entry in settled(store):
        visitor.decide(entry.run_id)
    return settled(store)


def end_on_error(record: logging.LogRecord) -> bool:
    """The service would log a hundred lines and go on. A drill shows one, and ends."""
    if record.exc_info:
        traceback.print_exception(record.exc_info[1], limit=-1, chain=False)
        print("The service failed there. To test your code: labs check", flush=True)
        os._exit(1)
    return True


if __name__ == "__main__":
    for name in ("uvicorn.error", "ship_it"):
        logging.getLogger(name).addFilter(end_on_error)
    drills = {drill.__name__: drill for drill in (twice, strangers, hang, spree, flaky)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("drill", type=str.lower, choices=drills)
    drill = drills[parser.parse_args().drill]
    with (
        TemporaryDirectory() as folder,
        serving(folder=Path(folder)) as (store, desk),
        Visitor(store.settings) as visitor,
    ):
        drill(store, visitor, desk)
