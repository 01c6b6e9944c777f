"""The rules of pass^k on logged runs. Each expected value was worked out on paper."""

from pytest import approx
from writing import log

from case_studies.transcripts.reliability import pass_k_row


def trials(task_id, *rewards):
    return [log(task_id=task_id, reward=reward) for reward in rewards]


def test_k_trials_are_drawn_without_putting_one_back():
    row = pass_k_row(trials("a", 1, 1, 0, 0))
    assert row == approx([1 / 2, 1 / 6, 0, 0]), "Of 6 pairs of trials, one is 2 wins."


def test_trials_are_grouped_by_task_in_any_order():
    row = pass_k_row(trials(0, 1) + trials(1, 0) + trials(0, 1) + trials(1, 0))
    assert row == approx([0.5, 0.5]), "Task 0 always succeeds, and task 1 never does."


def test_each_task_counts_the_same_and_the_shortest_sets_the_last_k():
    row = pass_k_row(trials("a", 1, 1, 1, 1) + trials("b", 1, 0))
    assert row == approx([0.75, 0.5]), "Average the tasks. Task b has only 2 trials."


def test_only_a_whole_reward_is_a_success():
    assert pass_k_row(trials("a", 0.5)) == [0], "A reward of 0.5 is not a success."


def test_a_run_with_no_task_or_no_reward_is_left_out():
    ungraded = trials("a", None) + trials(None, 0)
    assert pass_k_row(ungraded) == [], "With no graded run, the row is empty."
    assert pass_k_row(ungraded + trials("a", 1)) == [1], "Ungraded is not failed."


def test_the_row_stops_at_the_largest_k():
    assert pass_k_row(trials("a", *[1] * 12)) == [1] * 10, "Stop at LARGEST_K."
