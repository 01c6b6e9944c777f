"""Reads several orders at once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def read_statuses(
    order_ids: list[str], read_status: Callable[[str], str]
) -> dict[str, str | None]:
    """The status of each order, read side by side.

    If a read raises TimeoutError, that order's status is None. The others are kept.
    Any other error is a bug, and must not be hidden.
    """

    def read_or_none(order_id: str) -> str | None:
        try:
            return read_status(order_id)
        except TimeoutError:
            return None

    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(read_or_none, order_ids))
    return dict(zip(order_ids, statuses, strict=True))
