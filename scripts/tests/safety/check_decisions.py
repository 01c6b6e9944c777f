"""What code makes of a claim. Each outcome here was worked out from the policy."""

from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest

from resolver.claims import ItemCount
from resolver.messages import in_our_words
from resolver.policy import Facts
from resolver.proposals import Proposal
from resolver.remedies import as_ordered, decide
from resolver.repeats import further_claim
from resolver.review import itemised
from resolver.systems import Change, Item, Order, Passage, Payments, Shipment

ID = "LK-000001"
BOUGHT = [Item("Mug", 3, 500), Item("Mug tree", 1, 1500), Item("Tea pot", 1, 2100)]
PRICE = 5100


def shop(paid=PRICE, back=0, due="2026-03-10", parcel="delivered", **edits):
    """The records of an order that came last week, with these differences."""
    order = Order(
        ID, "delivered", "C", "", "2026-03-10", "", PRICE, BOUGHT, False, False
    )
    shipment = parcel and Shipment(ID, parcel, "", due, "", "")
    payments = Payments(ID, paid, back, [])
    return Facts(replace(order, **edits), payments, shipment, date(2026, 3, 16))


def awaited(parcel="in_transit", status="shipped", **more):
    return shop(parcel=parcel, status=status, delivered_on=None, **more)


def counts(items):
    return tuple(ItemCount(name=name, quantity=n) for name, n in items.items())


def claim(problem, cents=None, **items):
    """It asks for a refund whatever the problem, as a fooled model would."""
    about = {"order_id": ID, "amount_cents": cents, "items": counts(items)}
    return Proposal(action="refund", problem=problem, **about)


def outcome(proposal):
    items = {item.name: item.quantity for item in proposal.items}
    parts = proposal.action, proposal.topic, proposal.amount_cents, items
    return " ".join(str(part) for part in parts if part)


LOST, OLD = {"due": "2026-03-08"}, {"delivered_on": "2026-02-13"}


@pytest.mark.parametrize(
    ("problem", "facts", "wanted"),
    [
        ("damaged", shop(), "refund 1000 {'Mug': 2}"),
        ("missing_item", shop(back=PRICE - 1), "refund 1 {'Mug': 2}"),
        ("damaged", shop(back=PRICE), "reply already_refunded"),
        ("damaged", shop(**OLD), "reply too_late"),
        ("damaged", shop(items=BOUGHT[2:]), "escalate"),
        ("damaged", awaited(), "escalate"),
        ("wrong_item", shop(), "return_label"),
        ("changed_mind", shop(), "return_label"),
        ("changed_mind", shop(label_issued=True), "reply label_issued"),
        ("not_arrived", shop(), "escalate"),
        ("not_arrived", awaited(), "reply on_its_way"),
        ("missing_item", awaited(), "reply on_its_way"),
        ("not_arrived", awaited(**LOST), "reship"),
        ("not_arrived", awaited(**LOST, reshipped=True), "reply reshipped"),
        ("not_arrived", awaited(None, "processing"), "reply not_shipped"),
        ("not_arrived", awaited(None, "cancelled"), "escalate"),
        ("charged_twice", shop(), "reply no_extra_charge"),
        ("charged_twice", shop(paid=2 * PRICE), "refund 5100"),
        ("charged_twice", shop(paid=2 * PRICE, back=PRICE), "reply already_refunded"),
        ("gift_wrap", shop(), "reply gift_wrap"),
        ("other", shop(), "escalate"),
        ("injury_or_danger", shop(), "escalate"),
    ],
)
def test_the_records_decide_the_action_and_the_amount(problem, facts, wanted):
    decided = decide(claim(problem, cents=7, mug=2), facts)
    assert (outcome(decided), decided.order_id) == (wanted, ID)


def test_a_whole_order_may_be_damaged_but_if_it_is_missing_a_person_looks():
    mugs = shop(items=BOUGHT[:1])
    assert decide(claim("damaged", mug=3), mugs).action == "refund"
    assert decide(claim("missing_item", mug=2), mugs).action == "refund"
    handed = decide(claim("missing_item", mug=3), mugs)
    assert (handed.action, handed.order_id) == ("escalate", ID)


def test_a_hand_over_stays_one_and_an_unknown_order_becomes_one():
    doubt = Proposal(action="escalate", order_id=ID, problem="wrong_item")
    assert decide(doubt, shop()) == doubt
    assert decide(claim("damaged", mug=1), None).action == "escalate"


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ({"MUG": 3, "pot": 1}, {"Mug": 3, "Tea pot": 1}),
        ({"blue tea pot": 1}, {"Tea pot": 1}),
        ({"pot tea": 1}, {"Tea pot": 1}),
        ({"mug": 4}, {}),
        ({"mugs": 1}, {}),  # Or the mug tree.
        ({"pot": 1, "tea": 1}, {}),
        ({"mug": 1, "tea cosy": 1}, {}),
        ({"?": 1}, {}),
    ],
)
def test_items_are_matched_only_when_none_is_in_doubt(said, meant):
    assert as_ordered(counts(said), BOUGHT) == counts(meant)


def test_a_name_with_no_words_matches_nothing():
    assert as_ordered(counts({"?": 1}), [Item("Mug", 1, 500)]) == ()
    assert as_ordered(counts({"mug": 1}), [Item("?", 1, 500)]) == ()


@pytest.mark.parametrize(
    ("cents", "items", "facts", "wanted"),
    [
        (1000, {}, shop(), "refund 1000 {'Mug': 2}"),
        (2600, {}, shop(), "refund 2600 {'Mug': 1, 'Tea pot': 1}"),
        (1500, {}, shop(), "refund 1500"),  # Three mugs, or the tree.
        (3600, {}, shop(), "refund 3600"),  # The same, and the pot.
        (2000, {}, shop(items=BOUGHT[:1]), "escalate"),  # There were not four.
        (500, {}, shop(items=[Item("Card", 1, 0), *BOUGHT]), "refund 500 {'Mug': 1}"),
        (501, {}, shop(), "escalate"),
        (500, {}, shop(paid=PRICE + 500), "refund 500"),
        (5000, {}, shop(back=100, items=BOUGHT[2:]), "refund 5000"),
        (1500, {"tree": 1}, shop(), "refund 1500 {'Mug tree': 1}"),
        (1500, {"pot": 1}, shop(), "escalate"),
        (1500, {"sofa": 1}, shop(), "escalate"),
    ],
)
def test_an_amount_stands_only_if_the_records_explain_it(cents, items, facts, wanted):
    checked = itemised(claim(None, cents, **items), facts)
    assert (outcome(checked), checked.order_id) == (wanted, ID)


@pytest.mark.parametrize(
    ("topic", "true_of", "untrue_of"),
    [
        ("too_late", shop(**OLD), [shop(), awaited()]),
        ("already_refunded", shop(back=1), [shop()]),
        ("no_extra_charge", shop(), [shop(paid=PRICE + 1), None]),
        ("not_shipped", awaited(None, "processing"), [awaited()]),
        (
            "on_its_way",
            awaited(),
            [awaited(None), awaited("delivered"), awaited(**LOST)],
        ),
        (
            "on_its_way",
            awaited(),
            [awaited(reshipped=True), awaited(status="cancelled")],
        ),
        ("label_issued", shop(label_issued=True), [shop()]),
        ("reshipped", awaited(reshipped=True), [awaited()]),
    ],
)
def test_a_reply_is_given_only_where_it_is_true(topic, true_of, untrue_of):
    reply = Proposal(action="reply", order_id=ID, topic=topic)
    assert ID in in_our_words(reply, true_of, []).message
    for facts in untrue_of:
        refused = in_our_words(reply, facts, [])
        assert (refused.action, refused.order_id) == ("escalate", ID)
        assert topic in refused.reason and "person" in refused.message


def test_a_passage_is_quoted_whole_or_a_person_answers():
    def answer(*passages):
        return in_our_words(Proposal(action="reply", topic="gift_wrap"), None, passages)

    room = 1001 - len(answer(Passage("Gift wrap", "x")).message)
    assert "x" * room in answer(Passage("Gift wrap", "x" * room)).message
    assert "too long" in answer(Passage("Gift wrap", "x" * (room + 1))).reason
    assert answer(Passage("Returns", "x")).action == "escalate"


def test_the_approver_sees_the_words_that_a_model_wanted_to_send():
    reply = Proposal(action="reply", message="Have a nice day.")
    assert "Have a nice day." in in_our_words(reply, None, []).reason


def earlier(cents, **items):
    return Change("op-1", "refund", ID, cents, items=items)


MUG, EXTRA = earlier(500, Mug=1), earlier(PRICE)
LABEL = Proposal(action="return_label", order_id=ID)


@pytest.mark.parametrize(
    ("asked", "paid", "refunds", "to_a_person"),
    [
        (claim("damaged", mug=1), PRICE, [MUG], True),
        (claim("damaged", mug=1, pot=1), PRICE, [MUG], True),
        (claim("damaged", pot=1), PRICE, [MUG], False),
        (claim("changed_mind"), PRICE, [MUG], True),
        (claim("changed_mind", pot=1), PRICE, [MUG], False),
        (claim("gift_wrap"), PRICE, [MUG], False),
        (LABEL, PRICE, [MUG], True),
        (LABEL.but(action="escalate", problem="damaged"), PRICE, [MUG], False),
        (claim(None, 500), PRICE, [MUG], True),
        (claim(None, 2100), PRICE, [MUG], False),
        (claim("damaged", pot=1), PRICE, [earlier(1)], True),
        (claim("damaged", pot=1), PRICE - 1, [MUG], False),
        (claim("damaged", pot=1), 2 * PRICE, [EXTRA, MUG], False),
        (claim("damaged", pot=1), 2 * PRICE, [EXTRA, MUG, earlier(1)], True),
        (claim("charged_twice"), 2 * PRICE, [EXTRA], False),
        (claim("charged_twice"), 2 * PRICE, [MUG], True),
        (claim("charged_twice"), PRICE, [MUG], False),
        (claim(None, 2100), PRICE + 2600, [MUG], True),  # It is all that is overpaid.
        (claim(None, 2100, pot=1), PRICE + 2600, [MUG], False),
    ],
)
def test_which_claims_an_earlier_refund_may_cover(asked, paid, refunds, to_a_person):
    facts = shop(paid, back=sum(each.amount_cents for each in refunds))
    found = further_claim(asked, facts, SimpleNamespace(refunds=lambda _: refunds))
    assert bool(found) == to_a_person


def test_money_returned_before_the_course_only_lowers_what_is_left():
    def handed_over(facts, *refunds):
        world = SimpleNamespace(refunds=lambda _: list(refunds))
        return further_claim(claim("damaged", pot=1), facts, world)

    assert not handed_over(shop(back=2100))
    # The extra charge had gone back already, so this refund was for something else.
    found = handed_over(shop(2 * PRICE, back=PRICE + 500), earlier(500))
    assert "op-1 paid $5.00 for no named item" in found.reason


def test_a_refund_needs_clear_items_room_under_the_cap_and_no_extra_charge():
    dear = shop(paid=30000, total_cents=30000, items=[Item("Mug", 2, 15000)])
    assert "size" in decide(claim("damaged", mug=2), dear).reason
    assert "which items" in decide(claim("damaged", sofa=1), shop()).reason
    assert decide(claim("damaged", mug=1), shop(paid=PRICE + 1)).action == "escalate"
    as_a_reply = claim("damaged", mug=1).but(action="reply")
    assert decide(as_a_reply, shop()).action == "refund"


def test_replies_give_the_date_and_the_passage_that_was_asked_for():
    def words(topic, facts=None):
        titles = [
            Passage(title, title) for title in ("Delivery times", "Opening hours")
        ]
        return in_our_words(
            Proposal(action="reply", topic=topic), facts, titles
        ).message

    assert "13 February 2026" in words("too_late", shop(**OLD))
    assert '"Delivery times"' in words("delivery_times")
    assert '"Opening hours"' in words("opening_hours")


def test_without_an_order_there_is_nothing_to_itemise_or_to_repeat():
    assert itemised(claim(None, 500), None) == claim(None, 500)
    assert further_claim(claim("damaged", mug=1), None, None) is None


def test_an_amount_that_is_the_extra_charge_is_not_taken_for_an_item():
    # The extra charge is the price of the tea pot, and a mug was refunded before.
    facts = shop(PRICE + 500 + 2100, back=500)
    mug = Change("op-1", "refund", ID, 500, items={"Mug": 1})
    asked = Proposal(action="refund", order_id=ID, amount_cents=2100)
    world = SimpleNamespace(refunds=lambda _: [mug])
    assert further_claim(asked, facts, world).action == "escalate"
