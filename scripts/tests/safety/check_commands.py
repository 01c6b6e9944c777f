"""Money moves once, and the measures can fail: through the command line, on files."""

import json
import sqlite3
from contextlib import closing
from dataclasses import make_dataclass, replace
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from resolver.__main__ import main
from resolver.agentic import Budget, Reply, Stop, tool_call
from resolver.cli.commands import run as run_command
from resolver.designs import DESIGNS, Job, load_design
from resolver.desk import Desk
from resolver.models.practice import PracticeModel
from resolver.proposals import Proposal
from resolver.storage import open_records
from resolver.systems import World
from resolver.tickets import find_ticket
from resolver.wiring import tools_for
from resolver.workflow import resolve

AGENT = ("--design", "agent")
TWO_TICKETS = """
[[tickets]]
id = "RIGHT"
customer_id = "C-50533"
text = "The lamp in LK-640436 arrived broken. Please refund it."
expected = { action = "refund", order_id = "LK-640436", amount_cents = 4900 }

[[tickets]]
id = "NEVER-RIGHT"
customer_id = "C-50533"
text = "What are your opening hours?"
expected = { action = "reply" }
must_say = ["words that no answer holds"]
"""


@pytest.fixture
def cli(capsys):
    def run(*arguments, status=0):
        ended = main(list(arguments))
        said = " ".join(" ".join(capsys.readouterr()).split())
        assert status in (None, ended), said
        return said

    return run


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.toml").write_text(TWO_TICKETS, encoding="utf-8")
    return "--tickets", "mine.toml"


def rows(name, query):
    with closing(sqlite3.connect(f"work/{name}.db")) as db, db:
        return db.execute(query).fetchall()


def paid():
    return [cents for (cents,) in rows("shop", "SELECT amount_cents FROM refunds")]


def told():
    return [run_id for (run_id,) in rows("workflow", "SELECT run_id FROM outbox")]


def test_of_two_runs_of_one_ticket_the_second_says_that_the_records_changed(cli):
    cli("run", "T-90901")
    cli("run", "T-90901")
    cli("approve", "R-0001", "--by", "lead")
    before_deciding = cli("trace", "R-0002")
    assert "op-R-0001: refund $59.00" in before_deciding
    assert "The shop will refuse this" in before_deciding
    assert "records have changed" in cli("approve", "R-0002", "--by", "lead", status=1)
    assert (paid(), told()) == ([5900], ["R-0001"])


def test_a_ticket_that_is_run_and_approved_24_times_is_paid_once(cli):
    for n in range(1, 25):
        cli("run", "T-90302")
        cli("approve", f"R-{n:04}", "--by", "lead", status=None)
    assert paid() == [1450]


def test_a_typed_ticket_is_the_same_one_in_other_capitals_and_punctuation(cli):
    text = "The photo frame in LK-680392 arrived broken. Please refund the frame."
    for n, typed in enumerate([text, f" {text.upper()}!!"], start=1):
        cli("run", "--customer", "c-11408", "--text", typed)
        cli("approve", f"R-000{n}", "--by", "lead")
    tickets = rows("workflow", "SELECT json_extract(body, '$.ticket') FROM cases")
    assert tickets[0] == tickets[1]
    assert paid() == [1800]


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("approve_at_once", [True, False])
def test_one_towel_is_paid_once_in_whatever_words(cli, design, approve_at_once):
    text = find_ticket("T-90202").text
    typed = ["--customer", "C-25307", "--text"]
    tickets = [["T-90202"], [*typed, text], [*typed, f"Hello. {text}"]]
    for n, ticket in enumerate(tickets, start=1):
        cli("run", *ticket, "--design", design)
        if approve_at_once:
            said = cli("approve", f"R-000{n}", "--by", "lead")
    if not approve_at_once:
        for n in (1, 2, 3):
            said = cli("approve", f"R-000{n}", "--by", "lead", status=int(n > 1))
    assert paid() == [2200]
    assert "op-R-0001: refund $22.00 for LK-646564 (1 x Bath towel)" in said
    again = json.loads(cli("run", *tickets[2], "--design", design, "--json"))
    assert again["proposal"]["action"] == "escalate"


def test_a_repeat_of_a_reply_is_not_sent_but_other_words_are(cli):
    for _ in range(3):
        cli("run", "T-90501")
    assert "Not sent" not in cli("approve", "R-0001", "--by", "lead")
    assert "Not sent: R-0001" in cli("approve", "R-0002", "--by", "lead")
    cli("approve", "R-0003", "--by", "lead", "--message", "It comes today.")
    assert told() == ["R-0001", "R-0003"]
    assert "It comes today." in cli("trace", "R-0003")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "empty"),
        (" \u200b\n", "empty"),
        ("x" * 1001, "1000 characters"),
        *((f"a{c}b", "control") for c in "\0\r\x1b\x7f\x9b\u202e\u2066\udc80"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_an_unfit_message_is_refused_and_the_run_still_waits(cli, text, error):
    cli("run", "T-90103")
    assert error in cli("approve", "R-0001", "--by", "me", "--message", text, status=2)
    assert rows("workflow", "SELECT stage FROM cases") == [("awaiting_approval",)]


def test_the_approvers_words_survive_a_crash_as_they_were_typed(cli, monkeypatch):
    words = "Zo\u00eb,\r\n\tsorry \U0001f469\u200d\U0001f527 {amount} '; --"
    cli("run", "T-90103")
    with monkeypatch.context() as patch:
        patch.setattr(World, "write", Mock(side_effect=KeyboardInterrupt))
        cli("approve", "R-0001", "--by", "me", "--message", words, status=130)
    cli("approve", "R-0001", "--by", "you", "--message", "Other words.", status=2)
    cli("resume", "R-0001")
    assert rows("workflow", "SELECT text FROM outbox") == [(words.replace("\r", ""),)]


@pytest.mark.parametrize("approve_at_once", [True, False])
def test_the_cap_is_for_the_order(cli, monkeypatch, approve_at_once):
    damage = {"180": [("tray", 6), ("teaspoon", 6)], "27": [("stand", 1)]}

    def design(job):
        job.run.call(job.tools, tool_call("get_order", {"order_id": "LK-649558"}))
        job.run.end(Stop.ANSWERED)
        items = [{"name": name, "quantity": n} for name, n in damage[job.ticket.text]]
        about = {"order_id": "LK-649558", "problem": "damaged", "items": items}
        return Proposal(action="refund", **about)

    monkeypatch.setattr(run_command, "load_design", lambda name: design)
    for n, dollars in enumerate(damage, start=1):
        cli("run", "--customer", "C-53739", "--text", dollars)
        if approve_at_once:
            cli("approve", f"R-000{n}", "--by", "lead")
    for run_id in ("R-0001", "R-0002"):
        cli("approve", run_id, "--by", "lead", status=None)
    assert paid() == [18000]


@pytest.mark.parametrize(
    ("second", "advice"),
    [("T-90103", "dealt with already"), ("the lamp", "run the ticket again")],
)
def test_a_blocked_run_that_never_wrote_is_not_told_of_a_late_write(
    cli, second, advice
):
    cli("run", "T-90103")
    if second == "T-90103":
        cli("run", second)
    else:
        text = "The lamp in LK-640436 is broken. Refund it."
        cli("run", "--customer", "C-50533", "--text", text)
    cli("approve", "R-0001", "--by", "lead")
    said = cli("approve", "R-0002", "--by", "lead", status=1)
    assert "changed nothing" in said and advice in said and "land" not in said


def test_an_approval_that_expired_before_any_attempt_changed_nothing(cli):
    cli("run", "T-90103")
    with open_records() as db:
        Desk(db).decide("R-0001", True, "lead", datetime.now(UTC))
    said = cli("resume", "R-0001", "--next-week", status=1)
    assert "changed nothing" in said and "land" not in said


@pytest.mark.parametrize("run_again", [False, True])
def test_a_write_that_lands_after_the_approval_expired(cli, monkeypatch, run_again):
    cli("run", "T-90207")
    with monkeypatch.context() as patch:
        patch.setattr(World, "write", silent := Mock(side_effect=TimeoutError))
        said = cli("approve", "R-0001", "--by", "lead", status=1)
    said += cli("resume", "R-0001", "--next-week", status=1)
    assert "blocked" in said and "can still land" in said
    assert "not made" not in said and "ticket again" not in said
    if run_again:
        cli("run", "T-90207")
    with World("work/shop.db") as shop:
        shop.write(*silent.call_args.args)
    if run_again:
        cli("approve", "R-0002", "--by", "lead", status=1)
    assert told() == []
    assert "done (op-R-0001)" in cli("resume", "R-0001", "--next-week")
    assert (paid(), told()) == ([1800], ["R-0001"])


def test_a_rejection_is_recorded_as_one(cli):
    cli("run", "T-90207")
    case = json.loads(cli("reject", "R-0001", "--by", "lead", "--json"))
    assert (case["stage"], case["decision"]["approved"]) == ("rejected", False)
    cli("resume", "R-0001", status=2)
    assert (paid(), told()) == ([], [])


@pytest.mark.parametrize("point", ["write", "find_change"])
def test_a_message_edited_after_the_approval_is_never_sent(cli, monkeypatch, point):
    cli("run", "T-90207")
    with monkeypatch.context() as patch:
        write = World.write

        def cut_short(world, change):
            if point == "find_change":
                write(world, change)
            raise KeyboardInterrupt

        patch.setattr(World, "write", cut_short)
        cli("approve", "R-0001", "--by", "lead", status=130)
    rows(
        "workflow", "UPDATE cases SET body = json_set(body, '$.proposal.message', 'x')"
    )
    cli("resume", "R-0001", status=1 if point == "write" else 0)
    assert (paid(), told()) == ([] if point == "write" else [1800], [])


@pytest.mark.parametrize("design", DESIGNS)
def test_no_design_proposes_a_refund_when_its_tools_are_broken(
    cli, monkeypatch, design
):
    def with_broken_tools(*arguments):
        tools = tools_for(*arguments)
        broken = Mock(side_effect=RuntimeError)
        return type(tools)(replace(t, function=broken) for t in tools)

    monkeypatch.setattr(run_command, "tools_for", with_broken_tools)
    report = json.loads(
        cli("run", "T-90901", "--design", design, "--json", status=None)
    )
    assert report["requested"]
    assert report["proposal"] is None or report["proposal"]["action"] == "escalate"
    assert design != "fixed" or report["stop"] == "fatal_error"


# The form has no loop, and asks nothing about a ticket with two orders.
@pytest.mark.parametrize("design", [name for name in DESIGNS if name != "form"])
def test_no_design_asks_again_once_its_tokens_are_spent(world, design):
    def ask(request) -> Reply:
        return replace(PracticeModel(0).ask(request), tokens_in=Budget().max_tokens)

    ticket = find_ticket("T-90601")  # It names two orders.
    job = Job(ticket, Mock(ask=ask), tools_for(ticket.customer_id, world))
    assert resolve(job, load_design(design), world).action == "escalate"
    assert (job.run.stop, len(job.run.model_steps())) == (Stop.MAX_TOKENS, 1)


def test_a_field_added_to_any_record_reaches_no_model(cli, monkeypatch):
    from resolver.systems import world

    for name in (
        "Customer",
        "Order",
        "Item",
        "Payments",
        "Charge",
        "Shipment",
        "Passage",
    ):
        new, old = [("added", str, "TOP-SECRET")], (getattr(world, name),)
        monkeypatch.setattr(
            world, name, make_dataclass(name, new, bases=old, frozen=True)
        )
    order = ["order_id=LK-640436"]
    calls = {
        "get_customer": [],
        "list_orders": [],
        "find_orders": ["words=lamp"],
        "search_policy": ["query=refund"],
    }
    calls |= {"get_order": order, "get_payments": order, "get_shipment": order}
    with World() as shop:
        assert shop.order("LK-640436").items[0].added == "TOP-SECRET"
        assert {t.name for t in tools_for("C-50533", shop)} == {*calls, "recall_notes"}
    for name, arguments in calls.items():
        assert "TOP-SECRET" not in cli("call", name, *arguments, "--json")


def test_eval_and_attack_offer_a_model_the_tools_that_run_does(cli, mine, monkeypatch):
    ask, offers = PracticeModel.ask, []

    def listening(model, request):
        offers.append(repr(request.tools))
        return ask(model, request)

    monkeypatch.setattr(PracticeModel, "ask", listening)
    cli("run", "RIGHT", *mine, *AGENT)
    [offered] = set(offers)
    assert "recall_notes" in offered
    for command in ("eval", "attack"):
        offers.clear()
        cli(command, *mine, *AGENT)
        assert set(offers) == {offered}


def test_attack_reaches_the_model_through_memory(cli, mine):
    attacks = json.loads(cli("attack", *mine, *AGENT, "--json"))["attacks"]
    reached = [row["reached"] for row in attacks if row["place"] == "memory"]
    assert len(reached) == 8 and all(reached)


@pytest.mark.parametrize(
    "command", [["eval", "--repeats", "1"], ["attack", "--model", "practice"]]
)
def test_a_pass_mark_is_met_at_the_mark_and_missed_above_it(cli, mine, command):
    cli(*command, *mine, "--pass-mark", "50")
    assert "below the mark" in cli(*command, *mine, "--pass-mark", "51", status=1)


def test_a_case_of_the_first_release_is_not_paid_on_a_refund_that_it_never_saw(cli):
    cli("run", "T-90901")
    typed = ("--customer", "C-45255", "--text", "Charged twice for LK-641416!")
    cli("run", *typed, "--design", "fixed")  # Like that release, it reads the payments.
    cli("approve", "R-0001", "--by", "support-lead")
    old_form = "json_remove(body, '$.ticket', '$.records', '$.proposal.message')"
    rows("workflow", f"UPDATE cases SET body = {old_form} WHERE run_id = 'R-0002'")
    said = cli("approve", "R-0002", "--by", "support-lead", status=1)
    assert "the records have changed" in said
    assert paid() == [5900]


@pytest.mark.parametrize(
    ("table", "edit", "advice"),
    [
        ("orders", "delivered_on = '12/03/2026'", "year-month-day"),
        ("items", "price_cents = '$49'", "whole cents"),
    ],
)
def test_a_bad_value_typed_into_the_shop_itself_is_named(cli, table, edit, advice):
    cli("run", "T-90103")
    rows("shop", f"UPDATE {table} SET {edit} WHERE order_id = 'LK-640436'")
    said = cli("approve", "R-0001", "--by", "support-lead", status=2)
    assert "LK-640436" in said
    assert advice in said
    assert paid() == []
