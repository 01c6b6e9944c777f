"""Gathers what a person needs to judge one case."""

from fastapi import HTTPException
from fastapi.responses import HTMLResponse

from resolver.execute import change_for
from resolver.order_ids import find_order_ids
from resolver.systems import World
from ship_it import life
from ship_it.safeguards import switch
from ship_it.store import ledger, runs, sessions
from ship_it.store.database import Db
from ship_it.store.entry import Entry, Stage
from ship_it.web.place import Place
from ship_it.web.visit import Visit

MAX_ORDERS = 5


def find_entry(db: Db, typed: str) -> Entry:
    """An ID that was typed, or copied from a sentence, is found too."""
    run_id = typed.replace("\0", "?").strip(" .,;:)")
    entry = runs.find(db, run_id) or runs.find(db, run_id.upper())
    if entry is None:
        raise HTTPException(404, f"There is no case {run_id:.50}.")
    return entry


def show_case(
    visit: Visit,
    place: Place,
    run_id: str,
    status: int = 200,
    problem: str = "",
    typed: str = "",
) -> HTMLResponse:
    with visit.store.transaction() as db:
        entry, stopped = find_entry(db, run_id), switch.stopped_by(db)
        history = ledger.history(db, entry.run_id)
        colleague = sessions.open_elsewhere(db, visit.session_id).get(entry.run_id)
        if visit.may("decide"):
            sessions.note_open(db, visit.session_id, entry.run_id)
    waiting = entry.case if entry.stage is Stage.AWAITING_APPROVAL else None
    with visit.store.shop_to_read() as world:
        order_ids = orders_for(entry, world)
        return visit.show(
            "case.html",
            status,
            entry=entry,
            place=place,
            actions=life.actions(entry, visit.who),
            customer=world.customer(entry.ticket.customer_id),
            orders=[(world.statement(n), world.refunds(n)) for n in order_ids],
            conflict=waiting and world.conflict(change_for(waiting)),
            history=history,
            colleague=colleague,
            stopped=stopped,
            problem=problem,
            typed=typed,
        )


def orders_for(entry: Entry, world: World) -> list[str]:
    """The customer's own orders that the case names, or else their newest ones."""
    own = [order.order_id for order in world.orders_of(entry.ticket.customer_id)]
    proposed = str(entry.case and entry.case.proposal.order_id)
    named = dict.fromkeys([proposed, *find_order_ids(entry.ticket.text)])
    return [each for each in named if each in own] or own[::-1][:MAX_ORDERS]
