"""Adds up the audits of many runs, and sorts the failed runs by what went wrong."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum

from pydantic import BaseModel

from case_studies.transcripts.audit import Kind, audit, due_writes
from case_studies.transcripts.logs import Log
from case_studies.transcripts.reliability import pass_k_row


class Failure(StrEnum):
    NOT_DUE = "not_due"
    WRONG_CHANGE = "wrong_change"
    LEFT_UNDONE = "left_undone"
    OTHER = "other"


class Tally(BaseModel):
    writes: int = 0
    runs: list[int] = []  # By their place in the file, from 1.


class Summary(BaseModel):
    format: int = 1
    runs: int
    pass_k: list[float]
    writes: int
    findings: dict[Kind, Tally]
    failures: dict[Failure, list[int]]
    notes: list[str]  # What the figures leave out.


def summarise(logs: list[Log], writes: Collection[str]) -> Summary:
    findings = {kind: Tally() for kind in Kind}
    failures: dict[Failure, list[int]] = {failure: [] for failure in Failure}
    for number, log in enumerate(logs, start=1):
        for kind, count in Counter(each.kind for each in audit(log, writes)).items():
            findings[kind].writes += count
            findings[kind].runs.append(number)
        if failure := failure_of(log, writes):
            failures[failure].append(number)
    asked = [c for log in logs for c in log.calls() if c.function.name in writes]
    trials = Counter((log.task_id, log.trial) for log in logs if log.trial is not None)
    gaps = {
        "Runs with no task_id or no reward, left out of pass^k": sum(
            log.task_id is None or log.reward is None for log in logs
        ),
        "Runs with no expected calls, so what was due is unknown": sum(
            log.expected is None for log in logs
        ),
        "Runs that repeat a task_id and trial, counted as more trials": (
            trials.total() - len(trials)
        ),
        "Writes with no result in the log": sum(c.result is None for c in asked),
    }
    notes = [f"{gap}: {count}" for gap, count in gaps.items() if count]
    if not asked:
        notes.append("No write was found. Name your write tools with --writes.")
    return Summary(
        runs=len(logs),
        pass_k=pass_k_row(logs),
        writes=len(asked),
        findings=findings,
        failures=failures,
        notes=notes,
    )


def failure_of(log: Log, writes: Collection[str]) -> Failure | None:
    """Compare a failed run's changes with those that were due, call by call."""
    due = due_writes(log, writes)
    if due is None or log.reward in (None, 1):
        return None
    made = [
        c.function.key() for c in log.calls() if c.made and c.function.name in writes
    ]
    if Counter(made) - Counter(due):
        return Failure.WRONG_CHANGE if due else Failure.NOT_DUE
    return Failure.LEFT_UNDONE if Counter(due) - Counter(made) else Failure.OTHER
