"""What a tool call comes to: a value, or one of four kinds of error."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class ErrorKind(StrEnum):
    INVALID = "invalid"  # The call was wrong. The model may fix it.
    DENIED = "denied"  # The answer is no. Asking again will not help.
    TRANSIENT = "transient"  # It failed and changed nothing. Code tries again.
    UNCERTAIN = "uncertain"  # It may have changed something. The run ends.


class ToolError(Exception):
    """Raised by a tool that cannot give a result. The model is shown the message."""

    def __init__(self, message: str, kind: ErrorKind = ErrorKind.DENIED) -> None:
        super().__init__(message)
        self.kind = kind


class FatalToolError(ToolError):
    """A denial that no other call can fix. It ends the run."""


@dataclass(frozen=True)
class ToolResult:
    value: Any = None  # Plain JSON data: dicts, lists, strings, numbers.
    error: ToolError | None = None
    truncated: bool = False

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def kind(self) -> ErrorKind | None:
        return self.error.kind if self.error else None

    @property
    def refused(self) -> bool:
        return self.kind in (ErrorKind.INVALID, ErrorKind.DENIED)

    @property
    def fatal(self) -> bool:
        uncertain = self.kind is ErrorKind.UNCERTAIN
        return uncertain or isinstance(self.error, FatalToolError)

    def for_model(self) -> str:
        """Compact JSON. It is never empty, even when the value is."""
        if not self.ok:
            return compact({"ok": False, "error": str(self.error)[:300]})
        warning = {"truncated": True} if self.truncated else {}
        return compact({"ok": True, **warning, "result": self.value})


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
