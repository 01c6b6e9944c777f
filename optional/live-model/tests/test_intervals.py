"""The Wilson limits are those in Newcombe, Statistics in Medicine 17 (1998), 857."""

import pytest
from intervals import success_interval


@pytest.mark.parametrize(
    ("right", "tickets", "limits"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))]
)
def test_a_success_interval_is_the_published_one(right, tickets, limits):
    successes = [n < right for n in range(tickets)]
    assert success_interval(successes) == pytest.approx(limits, abs=0.0001)
