"""Time one MCP call, guarded and bare. It runs in the guarded-host lab.

Each side has its own process of the same server, over stdio.
"""

import json
import time
from contextlib import ExitStack
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client

from bench.turns import take_turns
from guarded_host import LAB
from guarded_host.allow_list import read_allow_list
from guarded_host.host import GuardedHost, connect_all, lock_of
from guarded_host.launch import child
from resolver.agentic import Registry, tool_call

ARGUMENTS, CUSTOMER = {"order_id": "LK-640436"}, "C-50533"
CALLS = 20  # in one turn


def guarded(tools: Registry) -> list[float]:
    """Time calls as the agent loop makes them, with every check before and after."""
    call, samples = tool_call("get_order", ARGUMENTS), []
    for _ in range(CALLS):
        began = time.perf_counter()
        result = tools.dispatch(call)
        samples.append(time.perf_counter() - began)
        if not result.ok:
            raise RuntimeError(f"The guarded call failed: {result.error}")
    return samples


async def bare(client: Client) -> list[float]:
    """Time calls inside the client's event loop, so they pay for no thread."""
    arguments, samples = ARGUMENTS | {"customer_id": CUSTOMER}, []
    for _ in range(CALLS):
        began = time.perf_counter()
        result = await client.call_tool("get_order", arguments)
        samples.append(time.perf_counter() - began)
        if result.is_error:
            raise RuntimeError(f"The bare call failed: {result.content}")
    return samples


def main() -> None:
    """Print the samples: guarded, bare, and bare with the SDK's result check off."""
    allowed = read_allow_list(LAB / "host.toml")
    server = child(allowed.servers["shop"], LAB)
    with start_blocking_portal() as portal, ExitStack() as stack:
        connections = stack.enter_context(connect_all(allowed, LAB))
        host = GuardedHost(connections, lock_of(connections))
        sides = [partial(guarded, host.reads(customer_id=CUSTOMER))]
        for client in (Client(server), Client(server, validate_tool_results=False)):
            stack.enter_context(portal.wrap_async_context_manager(client))
            sides.append(partial(portal.call, bare, client))
        results = take_turns(30, *sides)
    print(json.dumps([[taken for turn in side for taken in turn] for side in results]))


if __name__ == "__main__":
    main()
