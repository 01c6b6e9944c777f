"""The pages that approvers read. Nothing here decides anything."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ship_it.safeguards import caps, switch
from ship_it.store import ledger, lists, sessions
from ship_it.store.database import Store
from ship_it.store.entry import Entry, Stage
from ship_it.web.case_page import find_entry, show_case
from ship_it.web.place import Here, PageNumber
from ship_it.web.visit import Visit, needs

PAGE = 25
Reader = Annotated[Visit, needs("read")]
router = APIRouter()


@router.get("/")
def queue(visit: Reader, place: Here, decided: str = "") -> HTMLResponse:
    last = outcome(visit.store, decided) if decided else None
    with visit.store.transaction() as db:
        found = place.listing.count(db)
        # A decision may have emptied the last page.
        place = replace(place, page=min(place.page, max(found - 1, 0) // PAGE))
        entries = place.listing.entries(db, PAGE, place.page * PAGE)
        totals = {tab: lists.Listing(tab).count(db) for tab in lists.TABS}
        used = {u: caps.spent(db, u, caps.today()) for u in ("cents", "tokens")}
        held, stopped = lists.held(db), switch.stopped_by(db)
    with visit.store.shop_to_read() as world:
        customers = {e.run_id: world.customer(e.ticket.customer_id) for e in entries}
    return visit.show(
        "queue.html",
        place=place,
        entries=entries,
        customers=customers,
        found=found,
        more=found > (place.page + 1) * PAGE,
        totals=totals,
        last=last,
        used=used,
        held=held,
        tomorrow=datetime.now(UTC) + timedelta(days=1),
        stopped=stopped,
    )


def outcome(store: Store, run_id: str) -> Entry:
    """An approval is not yet a payment. Give a worker a moment to find out."""
    end = time.monotonic() + 2
    while True:
        with store.transaction() as db:
            entry, stopped = find_entry(db, run_id), switch.stopped_by(db)
        busy = entry.stage in (Stage.APPROVED, Stage.WRITING, Stage.SENDING)
        if not busy or stopped or entry.delay or time.monotonic() > end:
            return entry
        time.sleep(0.1)


@router.get("/cases/{run_id}")
def one_case(visit: Reader, place: Here, run_id: str) -> HTMLResponse:
    return show_case(visit, place, run_id)


@router.get("/next")
def next_case(visit: Reader, place: Here, after: str) -> Response:
    """The first case after this one that no colleague has open or has taken."""
    with visit.store.transaction() as db:
        theirs = sessions.open_elsewhere(db, visit.session_id)
        for entry in place.listing.entries(db, 10 * PAGE, after=find_entry(db, after)):
            if entry.run_id not in theirs and entry.taken_by in ("", visit.who):
                if visit.may("decide"):  # At once, or two people could be sent there.
                    sessions.note_open(db, visit.session_id, entry.run_id)
                return RedirectResponse(place.link(f"/cases/{entry.run_id}"), 303)
    text = (
        "No later case in this list is free. Any that you passed over are still there."
    )
    return visit.show("notice.html", text=text, back=place.link("/"))


@router.get("/ledger")
def the_ledger(visit: Reader, page: PageNumber = 0) -> HTMLResponse:
    with visit.store.transaction() as db:
        lines, stopped = ledger.newest(db, PAGE + 1, page * PAGE), switch.stopped_by(db)
    if page and not lines:
        raise HTTPException(404, "The ledger does not have that many pages.")
    more = len(lines) > PAGE
    return visit.show(
        "ledger.html", lines=lines[:PAGE], page=page, more=more, stopped=stopped
    )
