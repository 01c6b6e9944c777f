"""Print the input schema that the installed SDK makes for `hello`, or compare it."""

import argparse
import json
from difflib import unified_diff
from importlib.metadata import version
from pathlib import Path

from examples.hello_server import server

from scripts.connect import once


def published_schema() -> str:
    [hello] = once(server, lambda client: client.list_tools()).tools
    return json.dumps(hello.input_schema, indent=2, sort_keys=True)


def changes_since(saved: Path) -> list[str]:
    """The differences from a saved schema, as the lines of a diff."""
    old = json.loads(saved.read_text(encoding="utf-8-sig"))
    before = json.dumps(old, indent=2, sort_keys=True).splitlines()
    after = published_schema().splitlines()
    now = f"mcp {version('mcp')}"
    return list(unified_diff(before, after, saved.name, now, n=20, lineterm=""))


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.schema", description=__doc__)
    parser.add_argument("saved", nargs="?", type=Path, help="a schema to compare with")
    options = parser.parse_args()
    if options.saved is None:
        print(published_schema())
        return
    try:
        print("\n".join(changes_since(options.saved)) or "No change.")
    except (OSError, ValueError) as error:
        parser.error(f"Cannot read {options.saved} as JSON in UTF-8: {error}")


if __name__ == "__main__":
    main()
