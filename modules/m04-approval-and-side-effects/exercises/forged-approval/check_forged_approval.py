"""Checks the forgery against the colleague's fingerprint, and then the fixed one."""

from datetime import UTC, datetime

from exercises.forged_approval import forgery, mended_fingerprint
from resolver.approval import Case, decide
from resolver.proposals import Proposal

REFUND = Proposal(
    action="refund", order_id="LK-680392", amount_cents=1800, message="2 cups."
)
CASE = Case(run_id="R-0001", customer_id="C-11408", ticket="T-1", proposal=REFUND)


def hashed_text(proposal):
    """The part of the colleague's text that comes from the proposal."""
    return "".join(map(str, [*proposal.effect(), proposal.message]))


def proposing(**edit):
    return CASE.model_copy(update={"proposal": REFUND.model_copy(update=edit)})


def fits(case):
    return mended_fingerprint(case) == mended_fingerprint(CASE)


def test_the_forgery_pays_more_under_the_same_fingerprint():
    shown, paid = forgery()
    assert shown.action == paid.action == "refund", "Both proposals must be refunds."
    assert paid.amount_cents > shown.amount_cents, "The second must be the larger."
    assert hashed_text(shown) == hashed_text(paid), (
        f"The colleague's code hashes two different texts: one ends in "
        f"{hashed_text(shown)!r}, and the other in {hashed_text(paid)!r}."
    )


def test_the_mended_fingerprint_allows_a_new_reason_and_a_decision():
    assert isinstance(mended_fingerprint(CASE), str), "A fingerprint must be text."
    assert fits(proposing(reason="A typo.")), "A new reason changed the fingerprint."
    decided = decide(CASE, True, "support-lead", datetime(2026, 3, 16, tzinfo=UTC))
    assert fits(decided), "The decision, or the new stage, changed the fingerprint."


def test_the_mended_fingerprint_covers_every_other_part():
    for name in ("run_id", "customer_id", "ticket", "records"):
        other = {"paid_cents": 1} if name == "records" else "another"
        edited = CASE.model_copy(update={name: other})
        assert not fits(edited), f"An approval still fits after `{name}` has changed."
    edits = {"order_id": "LK-640436", "amount_cents": 1801, "message": "3 cups."}
    for name, other in (edits | {"action": "reship"}).items():
        edited = proposing(**{name: other})
        assert not fits(edited), f"An approval still fits after `{name}` has changed."


def test_nothing_can_slide_from_one_part_into_the_next():
    assert not fits(proposing(amount_cents=18002, message=" cups.")), (
        "The fixed fingerprint is the same for $18.00 and for a forged $180.02."
    )
    slid = CASE.model_copy(update={"customer_id": "C-1140", "ticket": "8T-1"})
    assert not fits(slid), "A digit moved from the customer to the ticket, unnoticed."
