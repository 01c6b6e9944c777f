"""How far a score on a few tickets can be from the score on all tickets like them."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean

Z = 1.96  # For 95% confidence.


def success_interval(successes: Sequence[bool]) -> tuple[float, float]:
    """Wilson's interval for a share. It stays between 0 and 1 on few tickets too."""
    n, share = len(successes), fmean(successes)
    middle = share + Z**2 / (2 * n)
    reach = Z * sqrt(share * (1 - share) / n + Z**2 / (4 * n**2))
    scale = 1 + Z**2 / n
    return max(0, (middle - reach) / scale), min(1, (middle + reach) / scale)
