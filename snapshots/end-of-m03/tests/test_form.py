"""Lesson 3.2: the model says what happened, and code decides what follows."""

import json

from resolver.agentic import FakeModel
from resolver.designs import Job, load_design
from resolver.tickets import typed_ticket
from resolver.tools import read_tools
from resolver.workflow import resolve

TOWELS = ("C-25307", "About LK-646564.")  # Four at $22.00, delivered last week.
LAMP = ("C-50533", "About LK-640436.")
QUESTION = {"product": "", "problem": "question"}


def outcome(world, ticket, problem, *later_answers, product="", asks=("refund",)):
    first = {"product": product, "problem": problem}
    return answered(world, ticket, first, {"asks": asks}, *later_answers)


def answered(world, ticket, *answers):
    model = FakeModel([json.dumps(answer) for answer in answers])
    job = Job(typed_ticket(*ticket), model, read_tools(ticket[0], world))
    return resolve(job, load_design("form"), world)


def towels(world, bad, good):
    counts = {"words": "", "bad": bad, "good": good}
    return outcome(world, TOWELS, "missing_item", {"Bath towel": "missing"}, counts)


def test_code_works_out_the_amount_and_the_message_says_what_was_done(world):
    proposal = towels(world, bad=2, good=2)
    assert proposal.effect() == ("refund", "LK-646564", 4400), "Two at $22.00."
    assert "$44.00 for 2 x bath towel" in proposal.message, "Say what it was for."


def test_counts_that_do_not_add_up_go_to_a_person(world):
    assert towels(world, bad=3, good=3).action == "escalate", "Only four were bought."


def test_two_readings_that_disagree_go_to_a_person(world):
    proposal = outcome(world, LAMP, "wrong_item", {"Table lamp": "damaged"})
    assert proposal.action == "escalate", "One asks for a label, and one for a refund."
    proposal = outcome(world, LAMP, "wrong_item", {"Table lamp": "fine"})
    assert proposal.action == "escalate", "The second finds nothing to send back."


def test_the_customers_wish_breaks_a_tie_for_a_label_but_not_for_money(world):
    label = outcome(world, LAMP, "wrong_item", {"Table lamp": "fine"}, asks=["return"])
    assert label.action == "return_label", "Two of the three readings agree."
    money = outcome(world, LAMP, "damaged", {"Table lamp": "unwanted"}, asks=["refund"])
    assert money.action == "escalate", "A refund needs an item that is damaged."


def test_a_delivered_order_of_which_nothing_came_goes_to_a_person(world):
    assert towels(world, bad=4, good=0).action == "escalate", "The policy says so."


def test_a_second_request_that_needs_a_person_takes_the_ticket_there(world):
    asks = ["refund", "change_address"]
    proposal = outcome(world, LAMP, "damaged", {"Table lamp": "damaged"}, asks=asks)
    assert proposal.action == "escalate", "Only a person can change an address."


def test_with_no_order_id_the_product_chooses_the_order_and_a_tie_does_not(world):
    ticket = ("C-50533", "I love the cushions, but the lamp broke.")
    named = outcome(world, ticket, "damaged", {"Table lamp": "damaged"}, product="lamp")
    assert named.order_id == "LK-640436", "The cushions are in a newer order."
    numbered = outcome(world, (ticket[0], f"{ticket[1]} No. 64 04 36"), "charged_twice")
    assert numbered.order_id == "LK-640436", "The digits are enough."
    for said in ("Her order is 697885.", "Order 640436, or maybe 697885."):
        doubtful = (ticket[0], f"The lamp broke. {said}")
        lamp = outcome(world, doubtful, "charged_twice", product="lamp")
        assert lamp.action == "escalate", "LK-697885 is somebody else's lamp."
    unnamed = outcome(world, ticket, "not_arrived")
    assert unnamed.action == "escalate", "Both orders fit, so do not guess."


def test_the_records_outrank_the_problem_that_the_model_reports(world):
    proposal = outcome(world, LAMP, "charged_twice")
    assert proposal.action == "reply", "The lamp was paid for once."
    assert "no extra charge" in proposal.message, "The reply gives the true reason."


def test_a_question_is_answered_with_the_policy_itself(world):
    ticket, topic = ("C-50533", "Do you wrap?"), {"question": "", "topic": "gift_wrap"}
    proposal = answered(world, ticket, QUESTION, topic, {"asks": ["information"]})
    assert "Gift wrap is free" in proposal.message, "Quote the passage."


def test_an_answer_that_does_not_fit_the_form_gets_one_more_try(world):
    good = {"Table lamp": "damaged"}
    assert outcome(world, LAMP, "damaged", {}, good).action == "refund", "Ask again."
    assert outcome(world, LAMP, "damaged", {}, {}, good).action == "escalate", (
        "After two bad answers, a person takes over."
    )
