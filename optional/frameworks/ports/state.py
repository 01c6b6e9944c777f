"""What the graph saves after each node, and what it is handed anew each time."""

import sqlite3
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypedDict

from resolver.agentic import Model, Run
from resolver.systems import World


class State(TypedDict, total=False):
    """Saved in a checkpoint. It is all text, so loading one runs no code."""

    ticket: str  # A Ticket, as JSON.
    case: str  # A Case, as JSON. It is missing if the run gave no proposal.


@dataclass(frozen=True)
class Context:
    """Never saved. A process that resumes a graph brings its own."""

    world: World
    model: Model
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    crash_at: str | None = None
    run: Run = field(default_factory=Run)
    # The workflow's own database. Without it, nothing is remembered or sent.
    db: sqlite3.Connection | None = None
