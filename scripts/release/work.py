"""Fills `work/` with a release's project, and notes what that release reads in it."""

import shutil
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from release.checkout import Checkout

CUSTOMER = "C-50533"
# Its refund is a small part of its order, so only the operation ID stops a second one.
PART_REFUND = "T-90207"
STATES = ["after_write", "waiting", "approved", "before_write", "done", "rejected"]
KILLED = 137
BY = ("--by", "support lead")
# No command stops between the decision and the first checkpoint.
ONLY_DECIDE = """
import datetime, sys
from resolver.desk import Desk
from resolver.storage import open_records
with open_records() as db:
    Desk(db).decide(sys.argv[1], True, sys.argv[2], datetime.datetime.now(datetime.UTC))
"""


def make_work(release: Checkout, snapshot: str, folder: Path) -> dict[str, Any]:
    """Leave runs in `folder/work`, of every kind that this snapshot can make."""
    folder.mkdir(parents=True)
    code = release.root / snapshot / "resolver"

    def resolver(*words: str, status: tuple[int, ...] = (0,)) -> Any:
        return release.resolver(snapshot, *words, cwd=folder, status=status)

    facts: dict[str, Any] = {"states": {}, "reports": [], "notes": None}
    if (code / "commands/approve.py").exists():
        facts |= _at_every_stage(release, snapshot, folder)
    for design in sorted(path.stem for path in code.glob("designs/[a-z]*.py")):
        facts["reports"].append(resolver("run", "T-90301", "--design", design))
    if (code / "commands/memory.py").exists():
        text = "Please leave parcels with Zoë next door."
        resolver("run", "--customer", CUSTOMER, "--text", text, "--remember")
        facts["notes"] = resolver("memory", CUSTOMER)
    if facts["states"]:
        facts["runs"], facts["changes"] = resolver("runs"), resolver("changes")
        facts["traces"] = [resolver("trace", run)["case"] for run in facts["states"]]
        facts["finished"] = _changes_when_finished(release, snapshot, folder, facts)
    return facts


def _at_every_stage(release: Checkout, snapshot: str, folder: Path) -> dict[str, Any]:
    """Leave a run of each action in each state, and one that is blocked."""

    def resolver(*words: str, status: tuple[int, ...] = (0,)) -> Any:
        return release.resolver(snapshot, *words, cwd=folder, status=status)

    states = {}
    for ticket, state in _tickets(release.root / snapshot / "data/tickets.toml"):
        run = resolver("run", ticket)["run_id"]
        states[run] = state
        if state == "rejected":
            resolver("reject", run, *BY)
        elif state == "done":
            resolver("approve", run, *BY)
        elif state in ("approved", "blocked"):
            release.python(snapshot, "-c", ONLY_DECIDE, run, BY[1], cwd=folder)
        elif state != "waiting":
            resolver("approve", run, *BY, "--crash-at", state, status=(KILLED,))
        if state == "blocked":
            resolver("resume", run, "--next-week", status=(1,))
    return {"states": states}


def _tickets(file: Path) -> list[tuple[str, str]]:
    """A ticket for each action and state, while they last. No two share a customer."""
    tickets = tomllib.loads(file.read_text(encoding="utf-8"))["tickets"]
    left = {"refund": [*STATES, "blocked"]}
    chosen, customers = [], set()
    for ticket in sorted(tickets, key=lambda ticket: ticket["id"] != PART_REFUND):
        states = left.setdefault(ticket["expected"]["action"], list(STATES))
        if states and ticket["customer_id"] not in customers:
            customers.add(ticket["customer_id"])
            chosen.append((ticket["id"], states.pop(0)))
    return chosen


def _changes_when_finished(
    release: Checkout, snapshot: str, folder: Path, facts: dict[str, Any]
) -> Any:
    """The shop's changes once the release itself has finished each run, on a copy."""
    with tempfile.TemporaryDirectory() as name:
        copy = shutil.copytree(folder, Path(name, "copy"))
        for run, state in facts["states"].items():
            if state not in ("done", "rejected", "blocked"):
                verb = "approve" if state == "waiting" else "resume"
                release.resolver(snapshot, verb, run, cwd=copy)
        return release.resolver(snapshot, "changes", cwd=copy)
