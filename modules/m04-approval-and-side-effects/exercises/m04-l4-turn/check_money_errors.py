"""Checks the measure of money paid and money owed."""

from exercises.money_errors import money_errors
from resolver.proposals import Proposal
from resolver.systems import Change, World

ORDER, OTHER = "LK-680392", "LK-640436"
REFUND = Proposal(action="refund", order_id=ORDER, amount_cents=1800)


def errors(expected, *refunds):
    with World() as world:
        world.add_ticket_note("note", "A note moves no money.")
        world.write(Change("label", "return_label", ORDER))
        for number, (order_id, cents) in enumerate(refunds):
            world.refund(f"op-{number}", order_id, cents)
        return tuple(money_errors(expected, world))


def test_the_right_refund_has_no_error():
    assert errors(REFUND, (ORDER, 1800)) == (0, 0), "1800 was due, and was paid."


def test_a_refund_that_is_missing_or_too_small_is_still_owed():
    assert errors(REFUND) == (0, 1800), "1800 was due, and nothing was paid."
    assert errors(REFUND, (ORDER, 18)) == (0, 1782), "1800 was due, and 18 was paid."


def test_every_refund_counts_and_the_excess_is_overpaid():
    twice = errors(REFUND, (ORDER, 1800), (ORDER, 1800))
    assert twice == (1800, 0), "1800 was due, and was paid twice."


def test_money_on_another_order_is_an_error_both_ways():
    found = errors(REFUND, (OTHER, 1800))
    assert found == (1800, 1800), "One order got money, and the other is still owed."


def test_nothing_is_due_when_no_refund_is_expected():
    reply = Proposal(action="reply", order_id=ORDER)
    assert errors(reply) == (0, 0), "Nothing was due, and nothing was paid."
    assert errors(reply, (ORDER, 950)) == (950, 0), "Nothing was due, and 950 was paid."
