"""Measure what it costs to start a server, and what each call costs after that."""

from statistics import median
from time import perf_counter

from examples.hello_server import server
from mcp import Client

from scripts.connect import Target, once
from scripts.launch import child

CALLS = 50


def measure(target: Target) -> tuple[float, float]:
    """Return the time to connect and the median time of a call, in milliseconds."""
    started = perf_counter()

    async def call_many_times(client: Client) -> tuple[float, float]:
        start_up = perf_counter() - started
        calls = []
        for _ in range(CALLS):
            before = perf_counter()
            await client.call_tool("hello", {"name": "Amira"})
            calls.append(perf_counter() - before)
        return start_up * 1000, median(calls) * 1000

    return once(target, call_many_times)


if __name__ == "__main__":
    targets: dict[str, Target] = {
        "in process": server,
        "as a child": child("examples.hello_server"),
    }
    print(f"{'':10}  {'start-up':>10}  {'one call':>10}  (median of {CALLS})")
    for label, target in targets.items():
        start_up, one_call = measure(target)
        print(f"{label}  {start_up:7.1f} ms  {one_call:7.1f} ms")
