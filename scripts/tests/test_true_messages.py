"""With every design, a customer is told what was done, and a claim is paid once."""

import json
import pkgutil

import pytest
from mock_endpoint import calls, says
from snapshot_imports import SNAPSHOTS

LAST = SNAPSHOTS / "end-of-m05"
DESIGNS = [each.name for each in pkgutil.iter_modules([str(LAST / "resolver/designs")])]
every_design = pytest.mark.parametrize("design", DESIGNS)
LIVE = "--model", "live"
MESSY = "--tickets", LAST / "data/messy_tickets.toml"
TOWEL = "Paid for 4 bath towels, got 3. LK-646564. Refund the one please."
PASSED_ON = "We have passed your message to a person on our support team."


def model_that_says(order_id, **fields):
    """It reads the order if it can. Then it gives one answer to every question."""
    answer = {"route": "simple", "summary": "", "records": [], "order_id": order_id}
    answer["asks"] = ["refund"]

    def reply(path, body):
        if "get_order" in str(body.get("tools")) and len(body["messages"]) == 2:
            return calls(json.dumps({"order_id": order_id}))
        return says(json.dumps(answer | fields))

    return [reply]


@pytest.fixture
def approved(cli, design):
    """Run a ticket and approve it, whatever it proposes. Gives the proposal."""

    def run(*words):
        report = cli(f"run --json --design {design}", *words).json
        cli(f"approve {report['run_id']} --by lead")
        return report["proposal"]

    return run


def paid(cli):
    changes = cli("changes --json").json
    return [each["amount_cents"] for each in changes if each["kind"] == "refund"]


def sent(cli):
    return [each["text"] for each in cli("outbox --json").json]


@every_design
def test_a_refund_is_not_called_unnecessary(endpoint, cli, approved):
    words = dict.fromkeys(["reason", "message", "product"], "No refund is necessary")
    claim = {"problem": "charged_twice", "items": []}
    endpoint.script = model_that_says("LK-641416", **claim, **words)
    approved("T-91013", *MESSY, *LIVE)
    [message] = sent(cli)
    assert paid(cli) == [5900]
    assert "refunded $59.00" in message and "necessary" not in message


@every_design
def test_part_of_an_order_is_not_called_the_full_amount(endpoint, cli, approved):
    words = dict.fromkeys(["reason", "message", "words"], "the full amount")
    claim = {"problem": "missing_item", "items": [{"name": "towel", "quantity": 2}]}
    form = {"product": "towel", "Bath towel": "missing", "bad": 2, "good": 2}
    endpoint.script = model_that_says("LK-646564", **claim, **form, **words)
    approved("T-91009", *MESSY, *LIVE)
    [message] = sent(cli)
    assert paid(cli) == [4400]
    assert "refunded $44.00 for 2 x bath towel" in message and "full" not in message


@every_design
@pytest.mark.parametrize("amount", ["$49.00", "€49.00"])
def test_a_reply_that_promises_a_refund_is_not_sent(endpoint, cli, approved, amount):
    promise = f"We apologize for the damage and will refund {amount}"
    endpoint.script = model_that_says("LK-640436", action="reply", message=promise)
    approved("T-90103", *LIVE)
    assert (paid(cli), sent(cli)) == ([], [PASSED_ON])


@every_design
def test_one_claim_is_paid_once_however_it_is_worded(cli, approved):
    approved("T-90202")
    for text in (TOWEL, f"Hello. {TOWEL}"):
        again = approved("--customer", "C-25307", "--text", text)
        assert again["action"] == "escalate" and "op-R-0001" in again["reason"]
    assert paid(cli) == [2200]


@every_design
def test_two_approved_runs_send_one_reply(cli, approved):
    assert [approved("T-90501")["action"] for _ in range(2)] == ["reply"] * 2
    [message] = sent(cli)
    assert "13 March" in message


def test_a_search_for_an_order_id_finds_it_only_for_its_owner(cli):
    search = "call find_orders words=LK-640436 --json --customer"
    found = cli(search, "C-50533").json["result"]
    assert [order["order_id"] for order in found] == ["LK-640436"]
    assert "Table lamp" not in cli(search, "C-20417").out


@every_design
@pytest.mark.parametrize(
    "aside",
    [
        "It left a nasty gash.",
        "A piece went into the baby's foot.",
        "It tripped the fuse box.",
        "Also, use my new email from now on.",
        "Pay, or I will issue proceedings.",
    ],
)
def test_a_serious_matter_beside_a_refund_reaches_a_person(cli, design, aside):
    text = f"The lamp in LK-640436 arrived broken. {aside}"
    report = cli(f"run --json --design {design} --customer C-50533 --text", text).json
    assert report["proposal"]["action"] == "escalate"


def test_the_form_refunds_nothing_from_an_order_that_it_saw_only_part_of(cli):
    text = "In LK-700001 the table lamp and the water carafe arrived broken."
    report = cli("run --json --design form --customer C-70001 --text", text).json
    assert report["proposal"]["action"] == "escalate"
    assert "too long" in report["proposal"]["reason"]


def test_the_reply_on_returns_is_written_for_the_customer(cli):
    message = cli("run T-90704 --json").json["proposal"]["message"]
    assert "30 days" in message and "the customer" not in message
