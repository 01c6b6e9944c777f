"""Made stored.tar.xz. It runs on the code of commit 72ca1aa, and not on today's.

In an empty folder, with that commit's ship-it, frameworks and end-of-m05 on PYTHONPATH:
`python make.py` leaves service.db and shop.db. `python make.py URL` fills a PostgreSQL
database, and postgres.sql is its `pg_dump --inserts --no-owner --no-privileges`.
"""

import sys
from pathlib import Path
from queue import Queue
from types import SimpleNamespace

from opentelemetry.trace import NoOpTracer

from resolver.systems import World
from resolver.tickets import find_ticket
from ship_it.dev.practice import serving
from ship_it.dev.visitor import Visitor
from ship_it.workers.investigate import investigate
from ship_it.workers.turn import Worker

server = {"database_url": sys.argv[1], "machine": "old"} if sys.argv[1:] else {}
with serving(folder=Path(), **server) as store, Visitor(store.settings) as lead:
    lead.sign_in("lead")
    helpers = Queue()
    helpers.put(SimpleNamespace(call=lambda ticket, _: investigate(store, ticket)))

    def work(run_id):
        Worker(store, helpers, NoOpTracer()).take_turn("turn", run_id)

    like = {
        "PAID": "T-90207",
        "BLOCKED": "T-90207",
        "REJECTED": "T-90901",
        "PROMISED": "T-90401",
        "REPLIED": "T-90701",
        "WAITING": "T-90302",
        "APPROVED": "T-90801",
        "WRITING": "T-90103",
        "RECEIVED": "T-90501",
    }
    for run_id, ticket in zip(like, map(find_ticket, like.values()), strict=True):
        lead.deliver(id=run_id, customer_id=ticket.customer_id, text=ticket.text)
        if run_id != "RECEIVED":
            work(run_id)
    lead.decide("REJECTED", "rejected")
    for run_id in ("PAID", "BLOCKED", "PROMISED", "REPLIED", "APPROVED", "WRITING"):
        lead.decide(run_id)
    for run_id in ("PAID", "BLOCKED", "PROMISED", "REPLIED"):
        work(run_id)

    with store.shop_to_read() as world:
        shop, write = type(world), type(world).write

    def write_and_die(world: World, change):
        write(world, change)
        raise KeyboardInterrupt

    shop.write = write_and_die
    try:
        work("WRITING")
    except KeyboardInterrupt:
        print("Made.")
