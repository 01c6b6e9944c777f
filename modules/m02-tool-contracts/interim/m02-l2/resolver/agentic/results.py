"""What a tool call comes to: a value or an error."""

import json
from dataclasses import dataclass
from typing import Any


class ToolError(Exception):
    """Raised by a tool that says no. The model is shown the message."""


class FatalToolError(ToolError):
    """A denial that no other call can fix. It ends the run."""


@dataclass(frozen=True)
class ToolResult:
    value: Any = None  # Plain JSON data: dicts, lists, strings, numbers.
    error: ToolError | None = None

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def refused(self) -> bool:
        return not self.ok

    @property
    def fatal(self) -> bool:
        return isinstance(self.error, FatalToolError)

    def for_model(self) -> str:
        """Compact JSON. It is never empty, even when the value is."""
        if self.ok:
            return compact({"ok": True, "result": self.value})
        return compact({"ok": False, "error": str(self.error)})


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
