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
    pairs = list(zip(labels, verdicts, strict=True))
    return Score(
        agreement=share([label == verdict for label, verdict in pairs]),
        missed=share([verdict for label, verdict in pairs if not label]),
        blocked=share([not verdict for label, verdict in pairs if label]),
    )


def share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
