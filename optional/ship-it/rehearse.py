"""Put labelled tickets through the whole service, on fresh data, and approve them all.

The tickets share one shop, so a second claim on an order meets the first one's refund.
"""

import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from find_project import PROJECT

# isort: split
from resolver.errors import UserError
from resolver.tickets import Ticket, load_tickets
from ship_it.dev.practice import serving
from ship_it.dev.visitor import Visitor
from ship_it.safeguards import caps
from ship_it.store import runs
from ship_it.store.database import Store
from ship_it.store.entry import Entry
from ship_it.workers.dispatch import working


def see_through(store: Store, lead: Visitor, ticket: Ticket) -> Entry:
    """Deliver and approve, until the ticket is closed or needs more than a click."""
    sent = lead.deliver(id=ticket.id, customer_id=ticket.customer_id, text=ticket.text)
    if not sent.is_success:
        raise UserError(f"The service refused {ticket.id}: {sent.text}")
    while True:
        time.sleep(0.1)
        with store.transaction() as db:
            entry = runs.find(db, sent.json()["run_id"])
        assert entry is not None, "It was saved before the webhook answered."
        if entry.tab == "waiting":
            lead.sign_in("lead")  # A slow model can outlast a session.
            lead.decide(entry.run_id)
        elif entry.tab == "stuck" or entry.held_by:
            raise UserError(f"{entry.run_id} cannot go on. {entry.delay}")
        elif not entry.needs_worker:
            return entry


def rehearse(tickets: list[Ticket], model: str, deadline: float) -> None:
    tabs, right, began = Counter[str](), 0, time.monotonic()
    given = {"model": model, "deadline_seconds": deadline, "workers": 1}
    with (
        TemporaryDirectory() as folder,
        serving(folder=Path(folder), **given) as (store, desk),
        Visitor(store.settings) as lead,
        working(store),
    ):
        for ticket in tickets:
            entry = see_through(store, lead, ticket)
            assert entry.case is not None, "It was approved."
            did, label = entry.case.proposal, ticket.expected
            same = label is not None and did.effect() == label.effect()
            print(
                f"{ticket.id}  {did}{'' if same else f'  (label: {label})'}", flush=True
            )
            tabs[entry.tab] += 1
            right += same
        with store.transaction() as db:
            tokens = caps.spent(db, "tokens", caps.today())
    print(f"Answered: {tabs['closed']}. Waiting for a person: {tabs['to-answer']}.")
    print(f"Messages at the help desk: {len(desk.told)}.")
    print(f"Action, order and amount as labelled: {right} of {len(tickets)}.")
    print(f"{tokens:,} tokens today, in {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="practice", help="practice or live")
    parser.add_argument("--tickets", default=PROJECT / "data/messy_tickets.toml")
    parser.add_argument("--first", type=int, default=20, help="how many of them")
    parser.add_argument("--deadline", type=float, default=60, help="seconds a ticket")
    args = parser.parse_args()
    try:
        chosen = load_tickets(Path(args.tickets))[: args.first]
        rehearse(chosen, args.model, args.deadline)
    except UserError as error:
        parser.exit(2, f"{error}\n")
