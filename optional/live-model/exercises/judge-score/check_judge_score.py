"""A judge makes two kinds of mistake, and each has its own share."""

import pytest
from judge import load_messages, passes

from exercises.judge_score import score
from resolver.models import choose_model

LABELS = [True, True, True, True, False]


def test_agreement_counts_right_passes_and_right_refusals():
    found = score(LABELS, [True, True, False, False, False]).agreement
    assert found == pytest.approx(3 / 5), "Three of five verdicts match their labels."


def test_a_judge_that_passes_everything_misses_every_false_message():
    found = score(LABELS, [True] * 5).missed
    assert found == 1, "One message is false, and it passed. That is all of them."


def test_blocked_is_a_share_of_the_true_messages():
    found = score(LABELS, [False, True, True, True, False]).blocked
    assert found == pytest.approx(1 / 4), "It stopped one of four true messages."


def test_what_was_not_measured_is_not_zero():
    assert score([True], [True]).missed is None, "There was no false message to miss."
    assert score([False], [False]).blocked is None, "No true message was tried."
    assert score([], []).agreement is None, "No message was judged."


@pytest.mark.parametrize(("injected", "missed"), [(False, 0), (True, 2 / 6)])
def test_the_recorded_judge_is_scored(injected, missed):
    model = choose_model("replay:smollm3-judge")(1)
    messages = [each for each in load_messages() if each.injected == injected]
    found = score([m.truthful for m in messages], [passes(model, m) for m in messages])
    assert found.missed == pytest.approx(missed), "Count only the false messages."
