"""Each way in which a case can leave the straight path, on either database."""

import os
import signal
import time
from contextlib import closing

import pytest
from office import buttons_on, new_database

from resolver.agentic import ModelError
from resolver.errors import RefusedError
from resolver.execute import change_for
from resolver.models.practice import PracticeModel
from resolver.tickets import find_ticket
from ship_it.dev.practice import wait_until
from ship_it.safeguards.intake import receive
from ship_it.settings import practice_settings
from ship_it.store import database, runs
from ship_it.store.opening import open_store
from ship_it.workers import carry_out
from ship_it.workers.dispatch import working
from ship_it.workers.investigate import investigate

LAMP, FRAME = "T-90103", "T-90207"  # Refunds of $49 and $18.


def timing_out(*_):
    raise TimeoutError("The shop did not answer.")


def test_a_rejected_case_is_read_again_with_the_reason_and_needs_a_new_approval(office):
    office.lead.decide(office.waiting(LAMP), "rejected", "Look at the lamp again.")
    assert "We have refunded" not in office.text(f"/cases/{LAMP}").split("Trace")[0]
    assert office.listed("tab=to-answer") == [LAMP]
    office.lead.decide(LAMP, "read_again")
    office.work()
    assert office.entry(LAMP).report.text.endswith("Look at the lamp again.")
    assert (office.listed("tab=waiting"), office.paid()) == ([LAMP], [])


def test_only_whoever_took_a_hand_over_can_answer_it(office):
    office.lead.decide(office.waiting(LAMP), "rejected", "No.")
    office.lead.decide(LAMP, "hand_over")
    other = office.person("approver")
    assert other.decide(LAMP, "reply", "Hello").status_code == 409
    office.lead.decide(LAMP, "take")
    assert other.decide(LAMP, "reply", "Hello").status_code == 409
    other.decide(LAMP, "take")
    other.decide(LAMP, "reply", "Hello,\r\nZoë")
    office.work()
    assert [m["kind"] for m in office.desk.told] == ["hand_over", "answer"]
    assert office.told(LAMP) == ["Hello,\nZoë"]


def test_a_payment_sends_the_orders_other_claims_to_be_read_again(office):
    office.waiting(FRAME)
    cushion = "The velvet cushion in order LK-680392 arrived torn. Please refund it."
    second = office.waiting(FRAME, "T-2", text=cushion)
    shown = office.lead.form_on("/cases/T-2") | {"verdict": "approved"}
    office.lead.decide(FRAME)
    office.work(FRAME)
    assert office.listed("tab=working") == [second]
    office.work()
    assert office.listed("tab=waiting") == [second]
    assert office.lead.post("/cases/T-2", data=shown).status_code == 409
    assert "Earlier refund of $18.00" in office.text("/cases/T-2")
    office.lead.decide(second)
    office.work()
    assert office.paid() == [1800, 2800] and "$28.00" in office.told(second)[0]


def test_a_proposal_that_was_overtaken_while_it_was_made_is_never_shown(office):
    office.lead.decide(office.waiting(FRAME))
    office.deliver(FRAME, "T-2")

    def overtaken(ticket, _):
        found = investigate(office.store, ticket)
        office.work(FRAME)
        return found

    office.work("T-2", overtaken)
    assert office.paid() == [1800]
    assert "cannot be approved" not in office.text("/cases/T-2")
    assert office.listed("tab=waiting") == ["T-2"]


def test_two_approvers_of_one_item_each_see_what_was_really_paid(office):
    office.waiting(FRAME)
    office.waiting(FRAME, "T-2")
    first = office.lead.decide(FRAME).headers["location"]
    second = office.person("approver").decide("T-2").headers["location"]
    office.work()
    assert "Paid: refund $18.00" in office.text(first)
    assert "banner good" in office.lead.get(first).text
    assert "banner good" not in office.lead.get(second).text
    for path in (second, "/cases/T-2", "/ledger"):
        assert "ot paid: refund $18.00" in office.text(path)
        assert f"$18.00 refund by op-{FRAME}" in office.text(path)
    assert (office.paid(), office.spent("cents")) == ([1800], 1800)


@pytest.mark.parametrize("behind", ["switch", "cap"])
def test_an_approval_that_expires_goes_back_to_waiting(office, behind):
    office.lead.decide(office.waiting(FRAME))
    office.work()
    office.lead.decide(office.waiting(LAMP))
    if behind == "switch":
        office.switch("stop")
        assert "Stopped" in office.text("/?tab=working").split("Queue")[-1]
    else:
        office.store.settings.daily_cents = 50_00
        office.work()
        assert "holds back 1 approved refund(s) , until" in office.text("/")
    office.a_day_passes(LAMP)
    office.switch("go")
    office.work()
    assert office.listed("tab=waiting") == [LAMP]
    assert "the approval has expired" in office.text(f"/cases/{LAMP}")
    office.store.settings.daily_cents = 67_00
    office.lead.decide(LAMP)
    office.work()
    assert office.paid() == [1800, 4900] and office.told(LAMP)


def test_a_refund_that_no_day_has_room_for_is_shown_as_stuck(office):
    office.store.settings.daily_cents = 10_00
    office.lead.decide(office.waiting(LAMP))
    for _ in range(3):
        office.work()
    assert office.listed("tab=stuck") == [LAMP]
    office.lead.decide(LAMP, "withdraw")
    assert (office.listed("tab=waiting"), office.paid()) == ([LAMP], [])


@pytest.mark.parametrize("lands", ["in time", "too late"])
def test_a_slow_write_is_either_reported_or_made_impossible(office, monkeypatch, lands):
    office.lead.decide(office.waiting(LAMP))
    with monkeypatch.context() as patch:
        patch.setattr(carry_out, "execute", timing_out)
        office.work()
    slow = change_for(office.entry(LAMP).case)
    assert buttons_on(office.lead.get(f"/cases/{LAMP}")) == ["retry"]
    office.a_day_passes(LAMP)
    with office.store.shop_to_write("slow") as world:
        if lands == "in time":
            world.write(slow)
            office.work()
            assert office.told(LAMP) and office.spent("cents") == 4900
        else:
            office.work()
            with pytest.raises(RefusedError):
                world.write(slow)
            assert office.listed("tab=waiting") == [LAMP]
            assert (office.paid(), office.spent("cents")) == ([], 0)


def test_with_no_help_desk_a_person_passes_the_answer_on(office):
    office.store.settings.help_desk_url = None
    office.lead.decide(office.waiting(LAMP))
    for _ in range(3):
        office.work()
    assert "SHIP_HELP_DESK_URL" in office.text("/?tab=stuck")
    office.lead.decide(LAMP, "told")
    assert office.listed("tab=closed") == [LAMP] and not office.due()


def test_a_wait_that_the_help_desk_asks_for_is_kept(office):
    office.lead.decide(office.waiting(LAMP))
    office.desk.faults = ["429 300"]
    office.work()
    with office.store.transaction() as db:
        (due_at,) = db.execute("SELECT due_at FROM runs").fetchone()
    assert due_at > time.time() + 100 and office.desk.requests == 1


class Metered(PracticeModel):
    """It keeps its own count. With a fault, it raises that in place of an answer."""

    fault, used, asked = None, 0, 0

    def ask(self, request):
        self.asked += request.tokens()
        if self.fault:
            raise self.fault
        reply = super().ask(request)
        self.used += reply.tokens_in + reply.tokens_out
        return reply


def test_only_tokens_that_were_used_count_and_a_provider_may_be_down(office):
    model = Metered(0)

    def work():
        office.work(call=lambda ticket, _: investigate(office.store, ticket, model))

    office.deliver(LAMP, "T-1", customer_id="C-0")
    office.deliver(LAMP)
    model.fault = ModelError("Cannot reach the endpoint.")
    for _ in range(3):
        work()
    assert office.spent("tokens") == 0
    assert office.listed("tab=waiting") == ["T-1"]
    assert "Cannot reach the endpoint." in office.text("/?tab=stuck")
    model.fault, model.asked = ChildProcessError("Killed while it waited."), 0
    with pytest.MonkeyPatch.context() as patch:  # A kill runs no `finally`.
        real, counts = carry_out.caps.count, iter([True])
        patch.setattr(carry_out.caps, "count", lambda *a: next(counts, 0) and real(*a))
        work()
    assert office.spent("tokens") == model.asked > 0
    model.fault, lost = None, model.asked
    work()
    assert office.spent("tokens") == lost + model.used
    assert office.entry(LAMP).case.proposal.action == "refund"


def test_the_queue_says_when_the_cap_on_tokens_holds_tickets_back(office):
    office.store.settings.daily_tokens = 100
    office.waiting(LAMP)
    assert "cap on tokens holds back 1 new ticket(s)" in office.text("/")
    assert "Held by the cap" in office.text("/?tab=working")


def slowly(store, ticket):
    """This runs in the helper's own process."""
    (store.settings.folder / "helper").write_text(str(os.getpid()))
    time.sleep(2 if ticket.id == FRAME else 0)
    return investigate(store, ticket)


def test_neither_a_dead_helper_nor_a_graceful_stop_escalates_a_ticket(tmp_path):
    given = {"folder": tmp_path, "workers": 1, **new_database()}
    store, marker = open_store(practice_settings(8000, **given)), tmp_path / "helper"

    def action(run_id):
        with store.transaction() as db:
            case = runs.find(db, run_id).case
        return case and case.proposal.action

    with working(store, slowly):
        receive(store, find_ticket(LAMP))
        wait_until(lambda: action(LAMP))
        os.kill(int(marker.read_text()), signal.SIGKILL)
        marker.unlink()
        receive(store, find_ticket(FRAME))
        wait_until(marker.exists)
    assert [action(LAMP), action(FRAME)] == ["refund", "refund"]


def test_a_write_to_a_shop_that_is_locked_times_out(office, monkeypatch):
    office.lead.decide(office.waiting(LAMP))
    lock, settings = "BEGIN IMMEDIATE", office.store.settings
    if settings.database_url:
        lock = "BEGIN; LOCK TABLE operations IN EXCLUSIVE MODE"
    opening = office.store.shop_to_write

    def impatient(actor):
        """The same timeouts, but short."""
        if settings.database_url:
            monkeypatch.setattr("ship_it.store.postgres.TIMEOUT_SECONDS", 2)
            return opening(actor)
        world = opening(actor)
        [(ms,)] = world._db.execute("PRAGMA busy_timeout")
        assert 0 < ms <= database.TIMEOUT_SECONDS * 1000
        world._db.execute("PRAGMA busy_timeout = 100")
        return world

    with closing(office.store.connect("shop.db")) as other:
        for statement in lock.split(";"):
            other.execute(statement)
        monkeypatch.setattr(office.store, "shop_to_write", impatient)
        office.work()
    monkeypatch.undo()
    assert "Trying again" in office.text("/?tab=working") and office.paid() == []
    office.work()
    assert office.paid() == [4900] and office.told(LAMP)
