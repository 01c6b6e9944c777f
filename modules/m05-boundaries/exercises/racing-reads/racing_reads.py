"""Reads several orders at once. It has two bugs that a quiet day never shows."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed


def read_statuses(
    order_ids: list[str], read_status: Callable[[str], str]
) -> dict[str, str | None]:
    """The status of each order, read side by side.

    If a read raises TimeoutError, that order's status is None. The others are kept.
    Any other error is a bug, and must not be hidden.
    """
    with ThreadPoolExecutor(4) as pool:
        futures = [pool.submit(read_status, order_id) for order_id in order_ids]
        statuses = [future.result() for future in as_completed(futures)]
    return dict(zip(order_ids, statuses, strict=True))
