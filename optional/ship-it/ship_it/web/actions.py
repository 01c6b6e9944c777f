"""What a person can do. Each deed is saved with its line in the ledger."""

import hashlib
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.responses import RedirectResponse

from resolver.approval import UNSAFE
from ship_it import life
from ship_it.safeguards import switch
from ship_it.store import ledger, runs
from ship_it.store.database import Db
from ship_it.store.entry import Entry
from ship_it.web.case_page import find_entry, show_case
from ship_it.web.place import Here
from ship_it.web.visit import Visit, needs

MAX_CHARS = 4000
NEEDS_WORDS = {
    "rejected": "Give a reason to reject it.",
    "reply": "Write a reply first.",
}
STAYS_ON_CASE = ("rejected", "take", "withdraw", "retry")  # There is more to do there.
Field = Annotated[str, Form()]
router = APIRouter()


@router.post("/cases/{run_id}")
def decide(
    visit: Annotated[Visit, needs("decide")],
    place: Here,
    run_id: str,
    verdict: Field,
    seen: Field,
    words: Field = "",
) -> Response:
    words = words.replace("\r\n", "\n").strip()
    form = hashlib.sha256(repr((visit.who, seen, verdict, words)).encode()).hexdigest()
    try:
        with visit.store.transaction() as db:
            entry = find_entry(db, run_id)
            if entry.last_form != form:  # The same form again is a double click.
                check(entry, visit.who, verdict, seen, words)
                entry.last_form = form
                act(db, entry, visit.who, verdict, words)
            following = place.listing.entries(db, 1, after=entry)
    except HTTPException as error:
        return show_case(visit, place, run_id, error.status_code, error.detail, words)
    if verdict in STAYS_ON_CASE:
        return RedirectResponse(place.link(f"/cases/{entry.run_id}") + "#act", 303)
    row = f"#{following[0].run_id}" if following else "#end"
    return RedirectResponse(place.link("/", decided=entry.run_id) + row, 303)


def check(entry: Entry, who: str, verdict: str, seen: str, words: str) -> None:
    if seen != str(entry.version) or verdict not in life.actions(entry, who):
        raise HTTPException(409, "This case changed while you had it open.")
    if verdict in NEEDS_WORDS and not any(map(str.isalnum, words)):
        raise HTTPException(400, NEEDS_WORDS[verdict])
    if found := UNSAFE.search(words):
        raise HTTPException(400, f"Take out the control character {found[0]!a}.")
    if len(words) > MAX_CHARS:
        raise HTTPException(400, f"Write at most {MAX_CHARS:,} characters.")


def act(db: Db, entry: Entry, who: str, verdict: str, words: str) -> None:
    match verdict:
        case "approved":
            life.judge(db, entry, who, approved=True)
        case "rejected":
            life.judge(db, entry, who, approved=False, reason=words)
        case "withdraw" if entry.case:
            life.ask_approval(db, entry, entry.case, who, "withdrew the approval")
        case "read_again":
            life.read_again(db, entry, who, "had it read again")
        case "hand_over":
            life.hand_over(db, entry, who)
        case "take":
            life.take(db, entry, who)
        case "reply":
            life.answer(db, entry, who, "wrote a reply", words)
        case "retry":
            runs.save(db, entry)  # That makes it due now.
        case "told":
            entry.news = "told the customer in another way"
            ledger.record(db, who, entry.news, entry.run_id)
            life.mark_sent(db, entry, [message.kind for message in entry.unsent])


@router.post("/switch")
def turn_switch(
    visit: Annotated[Visit, needs("switch")],
    place: Here,
    to: Annotated[Literal["stop", "go"], Form()],
) -> RedirectResponse:
    with visit.store.transaction() as db:
        switch.turn(db, to == "stop", visit.who)
    return RedirectResponse(place.link("/"), 303)
