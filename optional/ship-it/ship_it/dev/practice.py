"""The service as --dev runs it: with its own provider, and tickets waiting."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import FastAPI
from starlette.middleware.trustedhost import TrustedHostMiddleware

from resolver.tickets import Ticket, load_tickets
from ship_it.dev.help_desk import HelpDesk, help_desk
from ship_it.dev.provider import provider_app
from ship_it.safeguards.intake import receive
from ship_it.settings import practice_settings
from ship_it.store import runs
from ship_it.store.database import Store
from ship_it.store.opening import open_store
from ship_it.web.app import build_app
from ship_it.web.server import listen, server_for

WAITING = "T-90103 T-90207 T-90302 T-90401 T-90501 T-90601 T-90701 T-90801 T-90901"


def practice_app(store: Store, with_tickets: bool = False) -> FastAPI:
    with store.transaction() as db:
        empty = not runs.counts(db)
    if with_tickets and empty:
        for ticket in load_tickets():
            if ticket.id in WAITING.split():
                sent = ticket.model_dump(include={"id", "customer_id", "text"})
                receive(store, Ticket(**sent))
    app = build_app(store)
    app.mount("/provider", provider_app(store.settings))
    # Another site could give its own name to 127.0.0.1, and read these pages.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return app


@contextmanager
def serving(**settings: Any) -> Iterator[tuple[Store, HelpDesk]]:
    """The web half and a help desk, for a drill or a test. It starts no workers."""
    with listen("127.0.0.1", 0) as door, help_desk() as desk:
        port = door.getsockname()[1]
        store = open_store(practice_settings(port, help_desk_url=desk.url, **settings))
        server = server_for(practice_app(store))
        thread = threading.Thread(target=server.run, args=([door],))
        thread.start()
        try:
            yield store, desk
        finally:
            server.should_exit = True
            thread.join()


def wait_until(condition: Callable[[], object], seconds: float = 120) -> None:
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError(f"The service did not get there in {seconds} seconds.")
        time.sleep(0.05)
