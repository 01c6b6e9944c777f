"""Turns counts of successes into a measure of how far a design can be relied on."""

from collections.abc import Sequence
from math import comb


def pass_k(successes: Sequence[int], trials: int, k: int) -> float:
    """The chance that k trials of a task all succeed, averaged over the tasks.

    `successes` holds one count for each task, out of `trials`. Raises ValueError if
    there are no tasks, or a count or k does not fit the number of trials.
    """
    if not 1 <= k <= trials:
        raise ValueError(f"k must be from 1 to the number of trials ({trials}).")
    if not successes or not all(0 <= count <= trials for count in successes):
        raise ValueError(f"Give one count for each task, from 0 to {trials}.")
    # Of all the ways to pick k of the trials, the share that picks only successes.
    chances = [comb(count, k) / comb(trials, k) for count in successes]
    return sum(chances) / len(chances)
