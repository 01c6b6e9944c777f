"""Show the messages of a short conversation, or of a recording that you made."""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp import Client, StdioServerParameters
from pydantic import BaseModel, ValidationError

from scripts import recorder
from scripts.connect import once
from scripts.launch import child


class Entry(BaseModel):
    """One line that passed through the recorder."""

    ms: float
    sender: str
    bytes: int
    line: str

    def summary(self) -> str:
        """The method of a request, or the kind of a reply."""
        try:
            message = dict(json.loads(self.line))
        except (ValueError, TypeError):
            return "(not a message)"
        kind = message.get("method", "error" if "error" in message else "result")
        # Escaped, because a server could put terminal control codes in it.
        return json.dumps(kind).strip('"')


def recorded(server: StdioServerParameters, log: Path) -> StdioServerParameters:
    """The same server, with the recorder in front of it."""
    args = [recorder.__file__, str(log), server.command, *server.args]
    return server.model_copy(update={"command": sys.executable, "args": args})


def read_log(log: Path) -> list[Entry]:
    entries = []
    for line in log.read_text(encoding="utf-8-sig").split("\n"):
        if line.strip():
            fields = dict(json.loads(line))
            if fields.get("format") != recorder.FORMAT:
                raise ValueError(f"this lab reads only format {recorder.FORMAT}")
            entries.append(Entry.model_validate(fields))
    return entries


def record_hello(mode: str) -> list[Entry]:
    """Connect, list the tools and call one, through the recorder."""

    async def list_and_call(client: Client) -> None:
        await client.list_tools()
        await client.call_tool("hello", {"name": "Amira"})

    with TemporaryDirectory() as folder:
        log = Path(folder, "wire.jsonl")
        once(recorded(child("examples.hello_server"), log), list_and_call, mode)
        return read_log(log)


def print_table(entries: list[Entry]) -> None:
    print(" #        time  direction         bytes  message")
    for number, entry in enumerate(entries, start=1):
        way = "client -> server" if entry.sender == "client" else "client <- server"
        when = f"{entry.ms:7.1f} ms"
        print(f"{number:2}  {when}  {way}  {entry.bytes:5}  {entry.summary()}")
    print(f"{len(entries)} messages, {sum(entry.bytes for entry in entries)} bytes")


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.wire", description=__doc__)
    parser.add_argument("log", nargs="?", type=Path, help="a recording to read")
    parser.add_argument("--legacy", action="store_true", help="use 2025-11-25")
    parser.add_argument("--show", type=int, metavar="N", help="print message N whole")
    options = parser.parse_args()
    if options.log is None:
        entries = record_hello("legacy" if options.legacy else "auto")
    else:
        try:
            entries = read_log(options.log)
        except (TypeError, ValidationError):
            parser.error(f"{options.log} was not written by scripts/recorder.py.")
        except (OSError, ValueError) as error:
            parser.error(f"Cannot read the recording {options.log}: {error}")
    if options.show is None:
        print_table(entries)
    elif 1 <= options.show <= len(entries):
        line = entries[options.show - 1].line
        try:
            print(json.dumps(json.loads(line), indent=2))
        except ValueError:
            print(ascii(line))
    else:
        parser.error(f"--show takes a number from 1 to {len(entries)}.")


if __name__ == "__main__":
    main()
