"""How far the model can be relied on: pass^k, from graded runs."""

from case_studies.transcripts.logs import Log
from resolver.metrics import pass_k

LARGEST_K = 10


def pass_k_row(logs: list[Log]) -> list[float]:
    """pass^1, pass^2 and so on, as far as every task has trials, up to LARGEST_K.

    Runs with one `task_id` are the trials of one task, and a `reward` of 1 is a
    success. Each task counts the same, however many trials it has. A run with no
    task or no reward is left out. If that leaves none, the row is empty.
    """
    tasks: dict[int | str, list[bool]] = {}
    for log in logs:
        if log.task_id is not None and log.reward is not None:
            tasks.setdefault(log.task_id, []).append(log.reward == 1)
    fewest = min(map(len, tasks.values()), default=0)
    return [
        sum(pass_k([sum(won)], len(won), k) for won in tasks.values()) / len(tasks)
        for k in range(1, min(fewest, LARGEST_K) + 1)
    ]
