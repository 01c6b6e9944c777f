"""Lists the tools that a run gets. Every command asks here, so all get the same."""

import sqlite3

from resolver.agentic import Registry
from resolver.memory import Memory, recall_notes
from resolver.systems import TODAY, World
from resolver.tools import read_tools


def tools_for(
    customer_id: str, world: World, db: sqlite3.Connection | None = None
) -> Registry:
    """`db` is the workflow's own database. Without it, nothing is remembered."""
    recall = recall_notes.given(customer_id=customer_id, memory=Memory(db), today=TODAY)
    tools = [*read_tools(customer_id, world), recall]
    return Registry(tools)
