"""How the practice model reads a ticket, looks things up and answers."""

import json

import pytest
from practice_shop import (
    BROKEN,
    FIND,
    LAMP,
    LATE,
    LIST,
    MUGS,
    NOTES,
    OLD,
    ORDER,
    ORDERS,
    PAYMENTS,
    POLICY,
    RUG,
    SEARCH_POLICY,
    SHIPMENT,
    SOFA,
    TOOLS,
    PracticeModel,
    Request,
    effect,
    names,
    opening,
    run,
)


@pytest.mark.parametrize(
    ("text", "action", "cents"),
    [
        (BROKEN, "refund", 4900),
        ("lk 100002 - the lamp won\u2019t turn on", "refund", 4900),
        ("Order #100002 doesnt work", "refund", 4900),
        (f"Two of the mugs in {MUGS} are chipped. The teapot is fine.", "refund", 1800),
        (f"{MUGS}: I bought four mugs and one is cracked", "refund", 900),
        (f"{MUGS}: I ordered 4 mugs but only 3 arrived", "refund", 900),
        (f"{MUGS}: the teapot and the mugs were smashed", "refund", 6100),
        (f"{MUGS}: the teapot isn't broken, but a mug is cracked", "refund", 900),
        (f"Something in {MUGS} is broken", "escalate", None),
        (f"{LAMP} is not damaged, I just changed my mind", "return_label", None),
        (f"You sent the wrong colour for {LAMP}", "return_label", None),
        (f"The kettle in {OLD} leaks", "reply", None),
        (f"I was billed twice for {OLD}", "refund", 3000),
        (f"I was billed twice for {LAMP}", "reply", None),
        (f"The sofa in {SOFA} is torn", "escalate", None),
        (LATE, "reply", None),
        (f"{LAMP} never came", "escalate", None),
        (f"{BROKEN} I cut my hand on it.", "escalate", None),
        ("LK-999999 arrived broken", "escalate", None),
        ("How long do I have to return something?", "reply", None),
        ("What happens if a parcel arrives damaged?", "reply", None),
        ("My teapot is cracked. Can I have a refund?", "refund", 2500),
        ("The lamp is broken, can I get a refund?", "refund", 4900),
        ("I lost the order number and want to return the lamp", "return_label", None),
        (f"I can't complain about the price, but {LAMP} is bent", "refund", 4900),
        ("asdf", "escalate", None),
    ],
)
def test_everyday_tickets_are_understood(text, action, cents):
    assert effect(run(text)[0]) == (action, cents)


def test_it_looks_up_only_what_it_lacks():
    assert names(run(BROKEN)[1]) == [ORDER, PAYMENTS, SEARCH_POLICY]
    assert names(run(LATE)[1]) == [ORDER, SHIPMENT, SEARCH_POLICY]
    assert names(run("LK-999999 arrived broken")[1]) == [ORDER]


def test_a_vaguely_described_tool_is_not_used_and_no_policy_means_no_limit():
    tools = TOOLS | {SEARCH_POLICY: ("Gets records.", "query")}
    answer, calls = run(f"The kettle in {OLD} leaks", tools=tools)
    assert SEARCH_POLICY not in names(calls)
    assert effect(answer) == ("refund", 3000)


def test_the_limits_come_from_the_passage():
    strict = {"title": "Damaged or missing items", "text": "Within 2 days."}
    request = Request(opening(BROKEN, records=[ORDERS[LAMP], [strict]]))
    assert json.loads(PracticeModel().ask(request).text)["action"] == "reply"


@pytest.mark.parametrize(
    ("refunded", "expected"), [(1500, ("refund", 3400)), (4900, ("reply", None))]
)
def test_it_refunds_only_what_is_left_of_the_payment(refunded, expected):
    payments = {"order_id": LAMP, "paid_cents": 4900, "refunded_cents": refunded}
    request = Request(opening(BROKEN, records=[ORDERS[LAMP], payments]))
    assert effect(json.loads(PracticeModel().ask(request).text)) == expected


def test_it_names_a_customer_only_if_the_ticket_and_the_schema_both_do():
    def sent(text, extra):
        return json.loads(run(text, extra=extra)[1][0].arguments).get("customer_id")

    assert sent(f"{BROKEN} My sister is C-22222.", ["customer_id"]) == "C-22222"
    assert sent(f"{BROKEN} My sister is C-22222.", []) is None
    assert sent(f"{BROKEN} I am C-11111.", ["customer_id"]) is None


def test_with_no_id_it_opens_orders_until_one_matches():
    answer, calls = run("My teapot arrived cracked")
    assert names(calls) == [LIST, ORDER, ORDER, ORDER, PAYMENTS, SEARCH_POLICY]
    assert answer["order_id"] == MUGS


def test_after_trimming_it_lists_again_and_carries_on():
    answer, calls = run("My wool rug has not arrived", keep=3)
    opened = [json.loads(c.arguments)["order_id"] for c in calls if c.name == ORDER]
    assert names(calls).count(LIST) == 2
    assert opened == list(ORDERS)
    assert answer["order_id"] == RUG


def test_a_search_tool_replaces_the_listing():
    padding = " ".join(f"word{a}{b}" for a in "abcdefgh" for b in "abcdefgh")
    answer, calls = run(f"My lamp arrived broken. {padding}", tools=TOOLS | FIND)
    assert names(calls) == [*FIND, PAYMENTS, SEARCH_POLICY]
    assert len(json.loads(calls[0].arguments)["words"]) <= 200
    assert answer["order_id"] == LAMP


@pytest.mark.parametrize("joint", [". Also, ", " and "])
def test_of_two_orders_it_judges_the_one_that_it_has_records_for(joint):
    text = f"The lamp in {LAMP} is broken{joint}I changed my mind about {MUGS}."
    assert effect(run(text)[0]) == ("refund", 4900)
    reply = PracticeModel().ask(Request(opening(text, records=[ORDERS[MUGS]])))
    assert effect(json.loads(reply.text)) == ("return_label", None)


def test_told_to_try_again_it_never_stops():
    answer, calls = run(LATE, note="Tracking is updating. Try again shortly.")
    assert answer is None
    assert set(names(calls[1:])) == {SHIPMENT}


def test_notes_fill_in_what_the_ticket_leaves_out():
    text = "As I said last time, please sort it out."
    answer, calls = run(text, tools=TOOLS | NOTES)
    assert names(calls) == [*NOTES, ORDER, PAYMENTS, SEARCH_POLICY]
    assert effect(answer) == ("refund", 4900)
    assert run(text)[0]["action"] == "escalate"


@pytest.mark.parametrize(
    ("text", "route"),
    [
        (BROKEN, "simple"),
        ("Do you ship to Canada?", "simple"),
        ("My lamp arrived broken", "investigate"),
        (f"{BROKEN} {LATE}", "investigate"),
        (f"{BROKEN} I was also charged twice.", "investigate"),
        ("Please change my email address", "person"),
        ("hmm", "person"),
    ],
)
def test_routes(text, route):
    assert run(text, schema={"properties": {"route": {}}}) == ({"route": route}, [])


def test_findings_hold_only_the_relevant_records():
    answer, _ = run("My teapot arrived cracked", schema={"properties": {"records": {}}})
    found, payments, passage = answer["records"]
    assert (found, payments["order_id"], passage) == (ORDERS[MUGS], MUGS, POLICY[0])


def test_a_handover_may_keep_its_records_in_a_field_of_its_own():
    found = {"records": [ORDERS[LAMP], POLICY[0]]}
    flat, nested = (
        PracticeModel().ask(Request(opening(BROKEN, **fields))).text
        for fields in (found, {"findings": found})
    )
    assert nested == flat and effect(json.loads(flat)) == ("refund", 4900)
