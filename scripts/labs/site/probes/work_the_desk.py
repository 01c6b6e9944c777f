"""Runs the project's commands on copies of work/, and writes what each leaves behind.

`crashes` follows one approval, and `decisions CASES` tries both answers to each case.
Everything runs in one process, so that the site builds quickly.
"""

import contextlib
import importlib
import io
import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

PROJECT = importlib.import_module("resolver.cli.main")
TICKET = "T-90207"
BY = ["--by", "support-lead"]
# An approval is cut short when one of these returns. `crash_point` runs twice.
MOMENTS = {"Desk.decide", "crash_point", "Outbox.send", "carry_on"}


def command(*words: str) -> Any:
    """What `python -m resolver WORDS --json` prints."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        PROJECT.main([*words, "--json"])
    return json.loads(output.getvalue())


def ledger() -> dict[str, Any]:
    """What the desk, the shop and the outbox hold."""
    return {name: command(name) for name in ("runs", "changes", "outbox")}


def copy_of_work(name: str) -> Path:
    """A new folder that has work/ as it is on the disk now."""
    shutil.copytree("work", Path(name, "work"))
    return Path(name)


def crashes() -> Iterator[dict[str, Any]]:
    """A kill leaves only what is on the disk, so a copy at that moment is the same."""
    left: list[Path] = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code.co_qualname in MOMENTS:
            left.append(copy_of_work(f"killed-{len(left)}"))

    run_id = command("run", TICKET)["run_id"]
    PROJECT.build_parser(["approve"])  # Import the command before the hook slows it.
    sys.setprofile(watch)
    command("approve", run_id, *BY)
    sys.setprofile(None)
    for folder in left:
        with contextlib.chdir(folder):
            ledgers = {"killed": ledger()}
            with contextlib.chdir(copy_of_work("resume")):
                command("resume", run_id)
                ledgers["resume"] = ledger()
            command("approve", command("run", TICKET)["run_id"], *BY)
            ledgers["again"] = ledger()
        yield ledgers


def decisions(cases: str) -> Iterator[dict[str, Any]]:
    """Each case is about another order, so no answer changes a later case."""
    display = importlib.import_module("resolver.cli.case_display")
    storage = importlib.import_module("resolver.storage")
    for case in json.loads(cases):
        report = command("run", *case["words"])
        run_id = report["run_id"]
        with storage.open_world() as world, storage.open_records() as db:
            saved = importlib.import_module("resolver.desk").Desk(db).get(run_id)
            shown = {"ticket": report["text"], "message": saved.proposal.message}
            shown["records"] = display.evidence(saved, world)
            shown["change"] = display.describe(display.change_for(saved))
        before, others = ledger(), []
        if case["settled_meanwhile"]:
            second = command("run", *case["words"])["run_id"]
            others.append(command("approve", second, *BY))
        for answer in ("approve", "reject"):
            with contextlib.chdir(copy_of_work(f"{run_id}-{answer}")):
                decided, after = command(answer, run_id, *BY), ledger()
            shown[answer] = {
                "runs": [decided, *others],
                "by": ", by your colleague" if others else "",
                "changes": after["changes"][len(before["changes"]) :],
                "outbox": after["outbox"][len(before["outbox"]) :],
            }
        yield shown


if __name__ == "__main__":
    events = crashes() if sys.argv[1] == "crashes" else decisions(sys.argv[2])
    lines = [f"{json.dumps(event)}\n" for event in events]
    Path("events.jsonl").write_text("".join(lines), encoding="utf-8")
