"""The rules of sorting tickets by how often they succeed."""

from types import SimpleNamespace

from exercises.reliability import reliability


def grades(ticket_id, *results):
    return [
        SimpleNamespace(ticket_id=ticket_id, trial=trial, success=bool(result))
        for trial, result in enumerate(results, start=1)
    ]


def test_a_ticket_that_succeeds_in_every_trial_is_always():
    assert reliability(grades("T-1", 1, 1, 1)) == {"T-1": "always"}, "3 of 3."


def test_a_ticket_with_no_success_is_listed_as_never():
    assert reliability(grades("T-2", 0, 0, 0)) == {"T-2": "never"}, "0 of 3."


def test_any_mix_is_sometimes():
    for results in ((1, 1, 0), (0, 1, 1), (1, 0, 1), (0, 1, 0)):
        found = reliability(grades("T-3", *results))
        assert found == {"T-3": "sometimes"}, f"The results were {results}."


def test_the_number_of_trials_is_not_always_three():
    found = reliability(grades("T-1", 1, 1) + grades("T-2", 1, 1, 1, 0))
    assert found == {"T-1": "always", "T-2": "sometimes"}, "2 of 2, and 3 of 4."


def test_grades_may_come_in_any_order():
    first, second = grades("T-1", 0, 1), grades("T-2", 0, 0)
    found = reliability([first[0], second[0], first[1], second[1]])
    assert found == {"T-1": "sometimes", "T-2": "never"}, "Group them by ticket_id."


def test_grades_may_come_from_a_generator():
    found = reliability(iter(grades("T-1", 1, 0) + grades("T-2", 1, 1)))
    assert found == {"T-1": "sometimes", "T-2": "always"}, "Loop over them only once."
