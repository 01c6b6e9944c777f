"""Tickets, and the commands that show and run them."""

import json
from pathlib import Path

import pytest

from resolver.__main__ import main
from resolver.errors import UserError
from resolver.prompts import brief
from resolver.storage import open_world
from resolver.tickets import Ticket, load_tickets


def test_every_practice_ticket_has_a_customer_and_an_expected_outcome(world):
    for ticket in load_tickets():
        assert world.customer(ticket.customer_id), ticket.id
        assert ticket.expected, ticket.id


def test_a_model_is_not_shown_the_expected_outcome():
    ticket = Ticket(
        id="T-1", customer_id="C-50533", text="Hello", expected={"action": "reply"}
    )
    assert json.loads(brief(ticket)) == {"customer_id": "C-50533", "ticket": "Hello"}


def test_a_mistake_in_a_tickets_file_is_named_with_its_line():
    path = Path("mine.toml")
    path.write_text('\n[[tickets]]\nid = "T-1"\ntext = "Hello"\n', encoding="utf-8")
    with pytest.raises(UserError, match="line 2: customer_id"):
        load_tickets(path)
    with path.open("a", encoding="utf-8") as file:
        file.write('customer_id = "C-50533"\nmust_say = "30 days"\n')
    with pytest.raises(UserError, match="must_say: Input should be a list"):
        load_tickets(path)


def test_an_unknown_ticket_gets_a_message_that_names_it(capsys):
    assert main(["show", "T-00000"]) == 2
    assert "no ticket T-00000" in capsys.readouterr().err


def test_a_run_proposes_a_refund_and_changes_nothing(capsys):
    ticket = ["--customer", "C-50533", "--text", "My lamp in LK-640436 came broken."]
    assert main(["run", *ticket, "--design", "fixed", "--json"]) == 0
    proposal = json.loads(capsys.readouterr().out)["proposal"]
    assert (proposal["action"], proposal["amount_cents"]) == ("refund", 4900)
    with open_world() as shop:
        assert shop.changes() == []
