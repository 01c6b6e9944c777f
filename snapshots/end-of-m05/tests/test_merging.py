"""Several proposals become one, and a conflict goes to a person."""

from itertools import permutations

from resolver.merging import merge_proposals
from resolver.proposals import Proposal

VASE, RUG = "LK-111111", "LK-222222"
REFUND = Proposal(action="refund", order_id=VASE, amount_cents=3200, reason="Broken.")
RESHIP = Proposal(action="reship", order_id=RUG, reason="Lost.")
REPLY = Proposal(action="reply", order_id=RUG, reason="It is on its way.")
ESCALATE = Proposal(action="escalate", order_id=RUG, reason="An injury.")


def but(proposal, **changes):
    return proposal.model_copy(update=changes)


def test_a_change_wins_over_a_reply_about_another_order():
    assert merge_proposals([REPLY, REFUND]).effect() == REFUND.effect()
    assert merge_proposals([RESHIP]).effect() == RESHIP.effect()


def test_replies_alone_stay_a_reply():
    assert merge_proposals([REPLY, but(REPLY, order_id=VASE)]).action == "reply"


def test_the_same_change_twice_is_one_change():
    merged = merge_proposals([REFUND, but(REFUND, reason="It is in pieces.")])
    assert merged.effect() == REFUND.effect(), "Parts agree if their effects are equal."


def test_different_changes_go_to_a_person():
    for rival in (RESHIP, but(REFUND, amount_cents=1600), but(REFUND, order_id=RUG)):
        merged = merge_proposals([REFUND, rival])
        assert merged.action == "escalate", f"{REFUND} and {rival} are a conflict."


def test_the_person_is_told_both_sides_of_a_conflict():
    reason = merge_proposals([REFUND, RESHIP]).reason
    assert VASE in reason and RUG in reason, "The reason must name both orders."


def test_changing_an_order_conflicts_with_leaving_it_alone():
    merged = merge_proposals([RESHIP, REPLY])
    assert merged.action == "escalate", "Both parts are about one order, and disagree."


def test_one_escalation_is_never_outvoted():
    assert merge_proposals([REFUND, REFUND, ESCALATE]).action == "escalate"


def test_a_missing_answer_is_never_taken_for_agreement():
    for parts in ([], [None], [REFUND, None]):
        assert merge_proposals(parts).action == "escalate", "Some work has no answer."


def test_the_order_of_the_parts_does_not_matter():
    for parts in (
        [REFUND, RESHIP, REPLY],
        [REFUND, but(REFUND, reason="It is in pieces."), REPLY],
        [REPLY, but(REPLY, order_id=VASE)],
        [ESCALATE, but(ESCALATE, reason="A legal matter."), REFUND],
    ):
        merged = {merge_proposals(order) for order in permutations(parts)}
        assert len(merged) == 1, "Every order must give one result, reason included."
