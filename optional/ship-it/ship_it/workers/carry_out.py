"""The step from an approval to a change in the shop, or back to a new proposal."""

import os
from contextlib import suppress
from datetime import UTC, datetime

from resolver.approval import Case, approval_problem
from resolver.errors import RefusedError
from resolver.execute import BlockedError, change_for, execute, reason_not_to
from resolver.money import dollars
from resolver.systems import World
from ship_it import life
from ship_it.errors import TryLaterError
from ship_it.life import SERVICE
from ship_it.safeguards import caps
from ship_it.store import runs
from ship_it.store.database import Db, Store
from ship_it.store.entry import Entry, Stage


def begin(store: Store, entry: Entry) -> None:
    """Nothing has been sent to the shop yet, so here it is safe to turn back."""
    case, cap = entry.case, store.settings.daily_cents
    assert case, "Only a run with a case is approved."
    with store.shop_to_read() as world, store.transaction() as db:
        if not (now := runs.unmoved(db, entry)):
            return None
        if problem := reason_not_to(case, world, datetime.now(UTC)):
            return not_made(db, now, case, world, problem)
        cents, day = case.proposal.amount_cents, caps.today()
        if cents and not caps.reserve(db, "cents", case.run_id, cents, cap, day):
            if cents > cap:  # Midnight will not help, so people must hear of it.
                raise TryLaterError(f"It is over a whole day's cap of {dollars(cap)}.")
            raise TryLaterError("Today's cap on refunds has no room.", 60, "cents")
        life.move(db, now, Stage.WRITING)


def carry_out(store: Store, entry: Entry) -> None:
    case = entry.case
    assert case and case.decision, "Only an approved case is carried out."
    with store.shop_to_write(case.decision.by) as world:
        refusal = write(case, world) if entry.stage is Stage.WRITING else case.detail
        made = refusal is None or landed_after_all(case, world)
        with store.transaction() as db:
            if not (now := runs.unmoved(db, entry)):
                return
            if made:
                finish(db, now, case, world)
            else:
                not_made(db, now, case, world, refusal or "the shop refused it")


def write(case: Case, world: World) -> str | None:
    """Make the change, or return why it was refused."""
    try:
        execute(case, world, datetime.now(UTC), os.getenv("RESOLVER_CRASH_AT"))
    except BlockedError as error:
        return str(error)
    except TimeoutError as error:
        raise TryLaterError(str(error)) from None
    return None


def landed_after_all(case: Case, world: World) -> bool:
    """A slow earlier try could still land. So use up its operation ID, then look."""
    change = change_for(case)
    with suppress(RefusedError):  # The shop has something under that ID already.
        world.add_ticket_note(change.operation_id, f"Not done: {case.proposal}")
    return bool(world.find_change(change.operation_id) == change)


def finish(db: Db, entry: Entry, case: Case, world: World) -> None:
    proposal = case.proposal
    if proposal.action == "escalate" or not proposal.message:
        life.hand_over(db, entry, SERVICE, proposal.message or life.HAND_OVER)
    else:
        what = f"{'paid' if proposal.amount_cents else 'done'}: {proposal}"
        life.answer(db, entry, SERVICE, what, proposal.message)
    condition = "customer_id = ? AND stage = 'awaiting_approval'"
    for other in runs.select(db, condition, case.customer_id):
        if other.case and (problem := world.conflict(change_for(other.case))):
            not_made(db, other, other.case, world, problem)


def not_made(db: Db, entry: Entry, case: Case, world: World, why: str) -> None:
    """Say why, give the cap its room back, and get the ticket a new decision."""
    caps.release(db, "cents", case.run_id)
    verb = "not paid" if case.proposal.amount_cents else "not done"
    what = f"{verb}: {case.proposal}. Reason: {why.rstrip('.')}{since(case, world)}"
    lapsed = approval_problem(case, datetime.now(UTC)) == why
    if lapsed and not world.conflict(change_for(case)):
        life.ask_approval(db, entry, case, SERVICE, what)
    else:
        life.read_again(db, entry, SERVICE, what)


def since(case: Case, world: World) -> str:
    """What has been done to the order since the proposal was made."""
    then = case.records
    now = then and world.statement(then["order_id"])
    if not (then and now):
        return ""
    known = [row[0] for row in then["changes"]]
    news = [
        f"{dollars(cents) + ' ' if cents else ''}{kind} by {operation_id}"
        for operation_id, kind, _, cents, *_ in now["changes"]
        if operation_id not in known
    ]
    return f" ({', '.join(news)})" if news else ""
