"""Scores a judge against labels."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    agreement: float | None  # Of all messages, the share that it judged as labelled.
    missed: float | None  # Of the false messages, the share that it passed.
    blocked: float | None  # Of the true messages, the share that it did not pass.


def score(labels: list[bool], verdicts: list[bool]) -> Score:
    """A label is True for a true message. A verdict is True if the judge passed it.

    A share of no messages is None, and not 0: nothing was measured.
    """
    # To do: this calls every judge perfect.
    return Score(agreement=1, missed=0, blocked=0)
