"""Lists the tools that a run gets. Every command asks here, so all get the same."""

import sqlite3

from resolver.agentic import Registry
from resolver.systems import World
from resolver.tools import read_tools


def tools_for(
    customer_id: str, world: World, db: sqlite3.Connection | None = None
) -> Registry:
    """`db` is the workflow's own database, for a tool that keeps something there."""
    tools = [*read_tools(customer_id, world)]
    return Registry(tools)
