"""The ship-it service under 50 clients, with kills along the way."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from bench.commands import Command, run
from bench.pairs import LAST
from bench.report import Pair
from labs.curriculum.course import Course
from labs.errors import LabsError
from labs.runtime.envs import SCRIPTS, cached_python


def load(course: Course, scratch: Path, tickets: int) -> Sequence[Pair]:
    """A refund that is lost, doubled or escalated gives no figure."""
    lab, project = course.root / "optional/ship-it", course.root / "snapshots" / LAST
    python = cached_python(lab / "requirements.txt")
    command: Command = [python, "-m", "bench.in_ship_it", "--tickets", str(tickets)]
    path = f"{SCRIPTS}:{lab}:{project}"
    said = run(command, scratch, PYTHONPATH=path, RESOLUTION_WORKFLOW=str(project))
    found = json.loads(said)
    print(f"  {said.strip()}", file=sys.stderr)
    if found["escalated"]:
        raise LabsError("A kill sent a ticket to a person.")
    once = {found[name] for name in ("messages", "approved", "paid", "tickets")}
    if found["lost"] or found["paid_twice"] or len(once) > 1:
        raise LabsError("Not every ticket was approved, paid and answered once.")
    work = (
        f"ship-it, 50 clients: {tickets} tickets and {found['kills']} kills, none lost,"
        f" escalated or paid twice. Memory after {tickets} more"
    )
    early, late = [found["early"]], [found["late"]]
    return [Pair(work, f"After {tickets // 10} more", 1.1, late, early, "MB")]
