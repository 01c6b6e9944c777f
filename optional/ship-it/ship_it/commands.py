"""An operator's commands. They work on the database, so they hold on every machine."""

from resolver.display import printable
from resolver.errors import UserError
from ship_it.safeguards import switch
from ship_it.store import ledger, sessions
from ship_it.store.database import Store
from ship_it.store.erase import erase


def turn_switch(store: Store, stop: bool, who: str) -> None:
    with store.transaction() as db:
        switch.turn(db, stop, who)
    print("Stopped. Tickets will wait." if stop else "Working again.")


def sign_out(store: Store, name: str, who: str) -> None:
    """People can choose their own names, so a `sub` that matches goes first."""
    with store.transaction() as db:
        current = sessions.current(db)
        people = {s["sub"]: s.get("name", s["sub"]) for s in current.values()}
        named = [sub for sub in people if people[sub].casefold() == name.casefold()]
        subs = [name] if name in people else named
        if len(subs) != 1:
            lines = [printable(f"  {sub}: {people[sub]}") for sub in people]
            problem = "Several people have" if subs else "Nobody who is signed in has"
            listed = "\n".join(["Signed in now:", *lines]) if lines else "Nobody is."
            raise UserError(f"{problem} that name. Give a `sub`.\n{listed}")
        theirs = [key for key in current if current[key]["sub"] == subs[0]]
        for session_id in theirs:
            sessions.end(db, session_id)
        ledger.record(db, who, f"signed out {people[subs[0]]} ({subs[0]})")
    print(f"Ended {len(theirs)} session(s). To keep them out, remove their role too.")


def erase_customer(store: Store, customer_id: str, who: str) -> None:
    erased, still_open = erase(store, customer_id.strip().upper(), who)
    if not erased and not still_open:
        raise UserError(f"No ticket is from {printable(customer_id)}.")
    print(f"Erased the text of {len(erased)} ticket(s). The ledger keeps its figures.")
    if still_open:
        raise UserError(
            f"Not erased, as they are still open: {', '.join(still_open)}\n"
            "Answer these, and run this again."
        )
