"""Let the sides of a pair take turns. The labs' Pythons import this file too."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def take_turns(rounds: int, *sides: Callable[[], T]) -> list[list[T]]:
    """Each side's results. The order flips each round, so that drift favours none.

    An extra first round fills the caches, and is not counted.
    """
    results: list[list[T]] = [[] for _ in sides]
    order = list(zip(sides, results, strict=True))
    for _ in range(1 + rounds):
        for side, found in order:
            found.append(side())
        order.reverse()
    return [found[1:] for found in results]


def seconds(work: Callable[[], object]) -> float:
    """How long the work takes by the clock."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
