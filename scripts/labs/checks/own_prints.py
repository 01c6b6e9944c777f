"""Notes what a learner's code prints, and keeps it out of output that a check reads.

It is copied out as `sitecustomize.py`, so each Python that a check starts loads it.
A program that is started with no variables, as an MCP server is, prints as it would.
"""

import builtins
import io
import json
import os
import sys
from pathlib import Path
from typing import Any

WATCHED = Path(__file__).with_name("watched.json")
PRINTED = Path(__file__).with_name("printed.jsonl")
MOST_PRINTS, MOST_CHARACTERS = 2000, 2000  # An endless loop must not fill the disk.
real_print = builtins.print
watched: dict[str, bool] = {}  # for each file, whether it prints as part of its job
listeners: list[Any] = []  # The site's editor shows each print as it comes.
count = 0


def noting_print(*values: object, **options: Any) -> None:
    """`print`, for the time of a check."""
    caller = sys._getframe(1).f_code
    if not watched and WATCHED.exists():
        watched.update(json.loads(WATCHED.read_bytes()))
    is_its_job = watched.get(os.path.realpath(caller.co_filename))
    to_screen = options.get("file") in (None, sys.stdout, sys.stderr)
    if is_its_job is None or not to_screen or "print" not in caller.co_names:
        return real_print(*values, **options)
    text = io.StringIO()
    real_print(*values, sep=options.get("sep"), end=options.get("end"), file=text)
    note(text.getvalue())
    if is_its_job:
        real_print(*values, **options)


def note(text: str) -> None:
    """Keep a piece of the learner's output, with the test that it came in."""
    global count
    count += 1
    if count <= MOST_PRINTS:
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
        with PRINTED.open("a", encoding="utf-8") as log:
            log.write(json.dumps([test, text[:MOST_CHARACTERS]]) + "\n")
        for listener in listeners:
            listener(test, text[:MOST_CHARACTERS])


if __name__ == "sitecustomize":
    builtins.print = noting_print
