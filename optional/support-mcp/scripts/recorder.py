"""Sit between any stdio client and server, and write down every line.

Use it in place of the server's command: python recorder.py LOG COMMAND...
It imports nothing from the lab, so you can copy it to any project.
"""

import argparse
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO

FORMAT = 1


def relay(source: IO[bytes], sink: IO[bytes], note: Callable[[bytes], None]) -> None:
    """Pass each line of `source` to `sink`, unchanged and at once.

    Call `note(line)` before a line is passed on, so that a reply is never noted
    before its request. When `source` ends, close `sink`.
    """
    for line in source:
        note(line)
        sink.write(line)
        sink.flush()
    sink.close()


def record(command: list[str], log: IO[str]) -> int:
    """Run the server, relay both directions, and return its exit status."""
    started = time.perf_counter()
    lock = threading.Lock()

    def copy(source: IO[bytes], sink: IO[bytes], sender: str) -> None:
        def note(line: bytes) -> None:
            message = line.rstrip(b"\r\n")
            entry = {
                "format": FORMAT,
                "ms": round((time.perf_counter() - started) * 1000, 1),
                "sender": sender,
                "bytes": len(message),
                "line": message.decode("utf-8", errors="replace"),
            }
            with lock:
                print(json.dumps(entry), file=log, flush=True)

        with suppress(BrokenPipeError):  # The other side has already gone.
            relay(source, sink, note)

    server = Popen(command, stdin=PIPE, stdout=PIPE)
    assert server.stdin and server.stdout
    # Python cannot exit while a thread is reading sys.stdin, so read a duplicate.
    requests = os.fdopen(os.dup(0), "rb")
    threading.Thread(
        target=copy, args=(requests, server.stdin, "client"), daemon=True
    ).start()
    copy(server.stdout, sys.stdout.buffer, "server")
    return server.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="the file that entries are added to")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.command:
        parser.error("Give the server's command after the name of the log.")
    try:
        with options.log.open("a", encoding="utf-8") as log:
            return record(options.command, log)
    except OSError as error:
        parser.error(f"Cannot record: {error}. Check the log's folder and the command.")


if __name__ == "__main__":
    sys.exit(main())
