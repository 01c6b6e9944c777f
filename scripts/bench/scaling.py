"""Ten times the tickets, against the usual size: time and memory."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench.commands import Command, watched
from bench.pairs import AGENT, new_project
from bench.report import Pair
from bench.turns import take_turns
from labs.curriculum.course import Course

TIMES = 10


def evaluation(course: Course, scratch: Path) -> Sequence[Pair]:
    """`eval` on ten copies of the practice tickets, each with IDs of its own."""
    folder, python = new_project(scratch)
    text = (folder / "data/tickets.toml").read_text(encoding="utf-8")
    tickets, count = text[text.index("[[tickets]]") :], text.count("[[tickets]]")
    copies = [re.sub(r'(?m)^id = "', f'id = "{n}-', tickets) for n in range(TIMES)]
    (folder / "many.toml").write_text("\n".join(copies), encoding="utf-8")
    usual: Command = [python, "-m", "resolver", "eval", *AGENT]
    many: Command = [*usual, "--tickets", "many.toml"]
    large, small = take_turns(1, *(partial(watched, c, folder) for c in (many, usual)))
    our_time, our_memory = zip(*large, strict=True)
    usual_time, usual_memory = zip(*small, strict=True)
    work, against = f"`eval` on {count * TIMES} tickets", f"{count} tickets"
    return [
        Pair(f"{work}: time", against, 11, our_time, usual_time),
        Pair(f"{work}: memory", against, 1.5, our_memory, usual_memory, "MB"),
    ]
