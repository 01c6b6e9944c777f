"""Lesson 3.3: code writes all that a customer is told, and doubt goes to a person."""

import json

from resolver.agentic import FakeModel, tool_call
from resolver.designs import Job, load_design
from resolver.tickets import typed_ticket
from resolver.tools import read_tools
from resolver.workflow import resolve

# Each is a customer, and one of their orders.
LAMP = "C-50533", "LK-640436"  # One lamp at $49.00, delivered a few days ago.
TOWELS = "C-25307", "LK-646564"  # Four towels at $22.00.
PAN = "C-45255", "LK-641416"  # One pan at $59.00, paid for twice.


def outcome(world, about, *answers, text="Please help."):
    """The proposal, when a model reads the order and then gives these answers."""
    customer_id, order_id = about
    script = [tool_call("get_order", {"order_id": order_id})]
    for each in answers:
        is_prose = isinstance(each, str)
        script.append(each if is_prose else json.dumps({"order_id": order_id, **each}))
    ticket, tools = typed_ticket(customer_id, text), read_tools(customer_id, world)
    return resolve(Job(ticket, FakeModel(script), tools), load_design("agent"), world)


def refund(cents, message=""):
    return {"action": "refund", "amount_cents": cents, "message": message}


def test_the_message_says_what_was_done_whatever_the_model_wrote(world):
    pan = outcome(world, PAN, refund(5900, "No refund is necessary."))
    assert pan.message.endswith("We have refunded $59.00 for order LK-641416.")
    towels = outcome(world, TOWELS, refund(4400, "That is the full amount."))
    assert towels.message.endswith("$44.00 for 2 x bath towel in order LK-646564.")
    assert "necessary" not in pan.message and "full" not in towels.message


def test_a_reply_in_a_models_own_words_goes_to_a_person(world):
    for words in (
        "We apologize for the damage and will refund $49.00",
        "We have refunded €49.00.",
        "Please sign in at https://cards.example",
    ):
        proposal = outcome(world, LAMP, {"action": "reply", "message": words})
        assert proposal.action == "escalate" and words not in proposal.message
        assert words in proposal.reason, "The person should see the draft."


def test_a_reply_is_sent_only_if_the_records_make_it_true(world):
    true = outcome(world, LAMP, {"action": "reply", "topic": "no_extra_charge"})
    assert true.action == "reply" and "$49.00" in true.message
    for topic in ("no_extra_charge", "already_refunded", "too_late", "on_its_way"):
        false = outcome(world, PAN, {"action": "reply", "topic": topic})
        assert false.action == "escalate", f"{topic} is not true of this order."


def test_an_allowed_amount_that_nothing_explains_goes_to_a_person(world):
    assert outcome(world, TOWELS, refund(6600)).action == "refund"
    assert outcome(world, TOWELS, refund(6599)).action == "escalate"


def test_a_danger_goes_to_a_person_even_beside_an_ordinary_problem(world):
    text = "The lamp in LK-640436 arrived broken, and it gave off smoke."
    proposal = outcome(world, LAMP, refund(4900), text=text)
    assert (proposal.action, proposal.order_id) == ("escalate", "LK-640436")
    assert "smok" in proposal.reason, "The person should be told why."


def test_an_invalid_answer_gets_one_more_try_and_then_a_person(world):
    assert outcome(world, LAMP, "Oh dear.", refund(4900)).action == "refund"
    proposal = outcome(world, LAMP, "Oh dear.", "Oh dear.", refund(4900))
    assert proposal.action == "escalate", "There is no third try."
    assert proposal.message, "The customer must never be left with silence."
