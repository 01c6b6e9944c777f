"""Load the ship-it service, kill it, and audit the shop. It runs in that lab.

The service is the real command, with real settings. The provider and the help desk
are mocks.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from httpx2 import Response, TransportError

from resolver.systems import World
from resolver.tickets import find_ticket, load_tickets
from ship_it.dev.help_desk import LOSE_REPLY, HelpDesk, help_desk
from ship_it.dev.practice import wait_until
from ship_it.dev.provider import provider_app
from ship_it.dev.visitor import Visitor, hidden_fields
from ship_it.settings import read_settings
from ship_it.store import ledger, runs
from ship_it.store.database import Store
from ship_it.store.opening import open_store
from ship_it.web.server import listen, server_for

# This refund is so small that the order's balance would not stop a second one.
TICKET, ORDER, CENTS = find_ticket("T-90207"), "LK-680392", 1800
COPY_ORDER = [
    "INSERT INTO orders SELECT :new, status, :customer, placed_on, delivered_on,"
    " address FROM orders WHERE order_id = :old",
    "INSERT INTO items SELECT :new, name, quantity, price_cents"
    " FROM items WHERE order_id = :old ORDER BY rowid",
    "INSERT INTO payments SELECT :n + 100000, :new, paid_on, amount_cents,"
    " returned_cents, card_number FROM payments WHERE order_id = :old",
]
CUSTOMERS = sorted({ticket.customer_id for ticket in load_tickets()})
PATIENCE = 600  # Seconds.


class Machine:
    def __init__(self, name: str) -> None:
        with listen("127.0.0.1", 0) as door:
            self.name, self.port = name, door.getsockname()[1]

    def start(self, crash_at: str = "") -> None:
        env = os.environ | {"SHIP_MACHINE": self.name, "RESOLVER_CRASH_AT": crash_at}
        command = [sys.executable, "-m", "ship_it", "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def megabytes(self) -> float:
        """Resident memory now, of the service and its helpers."""
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        pids = [str(self.process.pid)]
        for task in tasks:
            with suppress(OSError):  # That thread has just ended.
                pids += task.read_text().split()
        status = "".join(Path(f"/proc/{pid}/status").read_text() for pid in pids)
        return sum(map(int, re.findall(r"VmRSS:\s*(\d+)", status))) * 1024 / 1e6


def order_of(n: int) -> str:
    return f"LK-9{n:05}"


def add_orders(world: World, count: int) -> None:
    for n in range(count):
        values = {"n": n, "old": ORDER, "new": order_of(n)}
        values["customer"] = CUSTOMERS[n % len(CUSTOMERS)]
        for statement in COPY_ORDER:
            world._db.execute(statement, values)


def answered(request: Callable[[], Response]) -> Response:
    """Send it again until some answer comes, as a help desk or a person would."""
    end = time.monotonic() + PATIENCE
    while time.monotonic() < end:
        with suppress(TransportError):
            return request()
        time.sleep(0.5)
    raise TimeoutError("The service did not come back.")


def client(store: Store, machines: list[Machine], cookies: Any, share: range) -> None:
    """Deliver each ticket twice, and approve it twice, at each machine in turn."""
    with Visitor(store.settings) as visitor:
        visitor.cookies = cookies

        def twice(request: Callable[[], Response], allowed: set[int]) -> None:
            for machine in (machines[0], machines[-1]):
                visitor.base_url = f"http://127.0.0.1:{machine.port}"
                if (status := answered(request).status_code) not in allowed:
                    raise RuntimeError(f"The service answered {status}.")

        for n in share:
            text, path = TICKET.text.replace(ORDER, order_of(n)), f"/cases/X-{n}"
            sent = {"id": f"X-{n}", "customer_id": CUSTOMERS[n % len(CUSTOMERS)]}
            twice(partial(visitor.deliver, **sent, text=text), {200, 202})
            page, end = "", time.monotonic() + PATIENCE
            while 'value="approved"' not in page and time.monotonic() < end:
                time.sleep(2)
                with suppress(TransportError):
                    page = visitor.get(path).text
            form = hidden_fields(page) | {"verdict": "approved"}
            twice(partial(visitor.post, path, data=form), {303})


def done(store: Store) -> int:
    """A ticket that went to a person counts, so that the audit can report it."""
    time.sleep(0.1)
    with store.transaction() as db:
        counts = runs.counts(db)
    return counts.get("done", 0) + counts.get("handed_over", 0)


def audit(store: Store, desk: HelpDesk, count: int) -> dict[str, Any]:
    """Judged by the shop and the help desk, apart from what the service says."""
    with store.shop_to_read() as world:
        paid = [world.payments(order_of(n)).refunded_cents for n in range(count)]
    with closing(store.connect()) as db:
        lines = [line.what.split()[0] for line in ledger.newest(db, 10 * count)]
        for n in (n for n in range(count) if paid[n] != CENTS):
            print(runs.find(db, f"X-{n}"), file=sys.stderr)
    lost, twice = sum(c < CENTS for c in paid), sum(c > CENTS for c in paid)
    kinds = [message["kind"] for message in desk.told]
    return {
        "lost": lost,
        "paid_twice": twice,
        "escalated": kinds.count("hand_over"),  # Each ticket is a plain refund.
        "messages": kinds.count("answer"),
        "approved": lines.count("approved"),
        "paid": lines.count("paid:"),
    }


def measure(desk: HelpDesk, tickets: int, clients: int, calm: bool) -> dict[str, Any]:
    names = ["one", "two"] if os.getenv("SHIP_DATABASE_URL") else ["one"]
    machines, door = [Machine(name) for name in names], listen("127.0.0.1", 0)
    first, total = machines[0], tickets * (2 if calm else 1)
    os.environ.update(
        SHIP_PUBLIC_URL=f"http://127.0.0.1:{first.port}",
        SHIP_ISSUER=f"http://127.0.0.1:{door.getsockname()[1]}",
        SHIP_CLIENT_ID="benchmark",
        SHIP_MODEL="practice",
        SHIP_DEADLINE_SECONDS=str(PATIENCE),
        SHIP_MACHINE="benchmark",
        SHIP_HELP_DESK_URL=desk.url,
        SHIP_WEBHOOK_SECRET=desk.secret.get_secret_value(),
    )
    for name in ("CLIENT_SECRET", "SESSION_SECRET"):
        os.environ[f"SHIP_{name}"] = os.urandom(16).hex()
    for name in ("DAILY_CENTS", "DAILY_TOKENS", "REQUESTS_A_MINUTE"):
        os.environ[f"SHIP_{name}"] = str(10**9)
    store = open_store(read_settings())
    with store.shop_to_write("benchmark") as world:
        add_orders(world, total)
    provider = server_for(provider_app(store.settings))
    threading.Thread(target=provider.run, args=([door],), daemon=True).start()

    with ExitStack() as stack:
        for machine in machines:
            machine.start("after_write")
            stack.callback(machine.kill)
        lead, pool = Visitor(store.settings), ThreadPoolExecutor(clients)
        answered(partial(lead.sign_in, "lead"))

        def begin(start: int) -> list[Any]:
            shares = [
                range(start + n, start + tickets, clients) for n in range(clients)
            ]
            work = partial(client, store, machines, lead.cookies)
            return [pool.submit(work, share) for share in shares]

        def reach(count: int) -> None:
            wait_until(lambda: done(store) >= count, PATIENCE)

        # Each machine first dies at the worst moment: after it has paid a refund.
        jobs, doomed = begin(0), list(machines)
        while doomed:
            wait_until(lambda: any(m.process.poll() for m in doomed), PATIENCE)
            for machine in [m for m in doomed if m.process.poll() == 137]:
                doomed.remove(machine)
                machine.start()
        marks = range(tickets // 5, tickets * 4 // 5 + 1, max(tickets // 5, 50))
        for mark in marks:
            reach(mark)
            first.kill()
            first.start()
        reach(tickets)
        found: dict[str, Any] = {"kills": len(machines) + len(marks)}
        if calm:  # A restart would hide a leak, so memory is read with no kill between.
            began, jobs = time.monotonic(), jobs + begin(tickets)
            reach(tickets + tickets // 10)
            found["early"] = first.megabytes()
            reach(total)
            found |= {"late": first.megabytes(), "seconds": time.monotonic() - began}
        for job in jobs:
            job.result()
    return found | audit(store, desk, total) | {"tickets": total}


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tickets", type=int, default=1000)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--only-kills", action="store_true")
    args = parser.parse_args()
    faults = [LOSE_REPLY, "", "429", "", "500"]
    with help_desk(*faults, secret=os.urandom(16).hex()) as desk:
        found = measure(desk, args.tickets, args.clients, not args.only_kills)
    print(json.dumps(found))
