"""Runs reads side by side. Reads cannot disturb each other, as writes can."""

from concurrent.futures import ThreadPoolExecutor

from .messages import ToolCall
from .registry import Registry
from .results import ToolResult
from .run import Run, ToolStep

WORKERS = 4


def read_all(registry: Registry, calls: list[ToolCall], run: Run) -> list[ToolResult]:
    """Make the calls at the same time. A call to a tool that writes is refused."""
    reads = Registry(tool for tool in registry if not tool.writes)
    with ThreadPoolExecutor(WORKERS) as pool:
        # `map` keeps the order of the calls, whichever of them finishes first.
        results = list(pool.map(reads.dispatch, calls))
    run.steps.extend(map(ToolStep, calls, results))
    return results
