"""The step from a run's outbox to the help desk, which writes to the customer."""

import json
from functools import cache

import httpx2

from ship_it import life
from ship_it.errors import TryLaterError
from ship_it.safeguards.sender import send
from ship_it.store import runs
from ship_it.store.database import Store
from ship_it.store.entry import Entry


def deliver(store: Store, entry: Entry) -> None:
    """Send the oldest message. After a crash it goes again, under the same key."""
    url, ticket, message = store.settings.help_desk_url, entry.ticket, entry.unsent[0]
    if url is None:
        raise TryLaterError("SHIP_HELP_DESK_URL is not set, so nothing can be sent.")
    key = f"{ticket.id}.{message.kind}"
    # The key is in the signed body too, so nobody can replay it under another.
    fields = {"key": key, "ticket_id": ticket.id, "customer_id": ticket.customer_id}
    body = json.dumps(fields | {"kind": message.kind, "text": message.text}).encode()
    send(client_for(url), url, key, body, store.settings.webhook_secret)
    with store.transaction() as db:
        if now := runs.find(db, entry.run_id):
            life.mark_sent(db, now, [message.kind])


@cache
def client_for(url: str) -> httpx2.Client:
    """One client serves every thread, as a new one has all certificates to load."""
    return httpx2.Client(
        trust_env=url.startswith("https:"),  # No proxy for loopback.
        limits=httpx2.Limits(max_keepalive_connections=0),  # So it needs no closing.
    )
