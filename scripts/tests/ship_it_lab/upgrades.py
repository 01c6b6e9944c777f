"""A database that release 1.1 made opens whole, and each of its tickets can end."""

import subprocess
import tarfile
from datetime import timedelta
from pathlib import Path

import pytest
from office import buttons_on, new_database, opened

from resolver import approval
from resolver.errors import UserError
from ship_it import commands
from ship_it.store import ledger, runs
from ship_it.store.entry import Stage
from ship_it.store.opening import open_store

TABS = {
    "waiting": ["WAITING"],
    "to-answer": ["REJECTED", "PROMISED"],
    "working": ["BLOCKED", "APPROVED", "WRITING", "RECEIVED"],
    "closed": ["REPLIED", "PAID"],
}


@pytest.fixture
def office(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1") / "stored.tar.xz") as stored:
        for member in stored:
            (tmp_path / member.name).write_bytes(stored.extractfile(member).read())
    if settings := new_database():
        load = ["psql", "-qv", "ON_ERROR_STOP=1", "-f", tmp_path / "postgres.sql"]
        subprocess.run([*load, settings["database_url"]], check=True)
    with opened(tmp_path, **settings) as office:
        yield office


def test_nothing_is_lost_and_no_dead_end_stays_one(office):
    open_store(office.store.settings)  # A second start changes nothing.
    assert {tab: office.listed(f"tab={tab}") for tab in TABS} == TABS
    assert office.paid() == [1800, 4900]
    with office.store.transaction() as db:
        assert len(ledger.newest(db, 100)) == 7
        assert sum(bool(run.report) for run in runs.select(db, "TRUE")) == 8
        (cents,) = db.execute("SELECT sum(amount) FROM spending WHERE unit = 'cents'")
    assert cents == (1800 + 1800 + 4900,)
    assert "was told We are sorry. We have refunded $18.00" in office.text(
        "/cases/PAID"
    )
    assert office.listed("q=lk-680392") == ["BLOCKED", "PAID"]


def test_every_old_ticket_can_be_answered_and_none_twice(office, monkeypatch):
    monkeypatch.setattr(approval, "VALID_FOR", timedelta(days=10**5))
    office.work()
    assert office.listed("tab=waiting") == ["BLOCKED", "WAITING", "RECEIVED"]
    assert "Not paid: refund $18.00" in office.text("/cases/BLOCKED")
    shown = office.text("/cases/WAITING")
    for run_id in office.listed("tab=waiting"):
        office.lead.decide(run_id)
    office.work()
    for run_id in office.listed("tab=to-answer"):
        office.lead.decide(run_id, "take")
        office.lead.decide(run_id, "reply", "Hello")
    office.work()
    assert len(office.listed("tab=closed")) == 9
    assert office.paid() == [1800, 4900, None, 1450]
    assert not office.told("PAID") + office.told("PROMISED", "hand_over")
    assert office.told("WRITING") and office.told("REJECTED") == ["Hello"]
    [sent] = office.told("WAITING")
    assert sent in shown.split("Trace")[-1] and "milk jug" not in sent, (
        "A model's words."
    )
    commands.erase_customer(
        office.store, office.entry("REPLIED").ticket.customer_id, ""
    )
    with office.store.shop_to_read() as world:
        assert world.find_change("op-REPLIED").text == "[erased]"


def test_old_approvals_that_have_expired_wait_again(office, monkeypatch):
    monkeypatch.setattr(approval, "VALID_FOR", timedelta(0))
    office.work()
    assert "APPROVED" in office.listed("tab=waiting") and office.told("WRITING")
    reply = office.entry("REPLIED")
    reply.stage, reply.outbox = Stage.AWAITING_APPROVAL, []
    reply.case = reply.case.model_copy(update={"decision": None})
    with office.store.transaction() as db:
        runs.save(db, reply)
        db.execute("INSERT INTO service_format VALUES (99)")
    assert buttons_on(office.lead.get("/cases/REPLIED")) == ["read_again", "rejected"]
    assert office.lead.decide("REPLIED").status_code == 409, "A model wrote that reply."
    with pytest.raises(UserError, match="newer course"):
        open_store(office.store.settings)
