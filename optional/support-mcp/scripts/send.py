"""Send one JSON request to a server with no client library, and show the reply."""

import argparse
import json
import sys
import threading
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

from scripts.connect import LAB, TIMEOUT_SECONDS


def exchange(module: str, request: dict[str, Any]) -> tuple[list[str], str]:
    """Write one line to a new server. Return its stdout lines and its stderr."""
    command = [sys.executable, "-u", "-X", "utf8", "-m", module]
    with Popen(
        command, cwd=LAB, stdin=PIPE, stdout=PIPE, stderr=PIPE, encoding="utf-8"
    ) as server:
        assert server.stdin and server.stdout and server.stderr
        give_up = threading.Timer(TIMEOUT_SECONDS, server.kill)
        give_up.daemon = True
        give_up.start()
        print(json.dumps(request), file=server.stdin, flush=True)
        lines = []
        for line in server.stdout:
            lines.append(line.rstrip("\n"))
            if '"jsonrpc"' in line:
                server.stdin.close()  # The end of its input tells a server to stop.
        give_up.cancel()
        return lines, server.stderr.read()


def read_request(path: Path) -> dict[str, Any]:
    try:
        request = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise ValueError(f"Cannot read {path} as JSON in UTF-8: {error}") from None
    # A server stays silent on anything else, which would look like a hang.
    match request:
        case {"jsonrpc": "2.0", "id": int() | str(), "method": str(), "params": {}}:
            return dict(request)
    raise ValueError(
        f'{path} is not a request. It needs "jsonrpc": "2.0", an "id", a "method" '
        'and "params". Compare it with examples/discover.json.'
    )


def main() -> int:
    parser = argparse.ArgumentParser("python -m scripts.send", description=__doc__)
    parser.add_argument("file", type=Path, help="a file that holds one request")
    parser.add_argument("--server", default="examples.hello_server", metavar="MODULE")
    options = parser.parse_args()
    try:
        request = read_request(options.file)
    except ValueError as error:
        parser.error(str(error))
    lines, log = exchange(options.server, request)
    failed = not lines
    for line in log.splitlines():
        print(f"stderr: {line}")
    for line in lines:
        try:
            reply = dict(json.loads(line))
        except (ValueError, TypeError):
            print(f"Not a message: {line[:60]!r}")
            failed = True
        else:
            print(json.dumps(reply, indent=2))
            failed = failed or "error" in reply
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
