"""The check after a call: its size, whether it worked, and its shape."""

from contextlib import suppress

from jsonschema.protocols import Validator  # type: ignore[import-untyped]
from mcp.types import CallToolResult, TextContent
from pydantic_core import from_json, to_json
from referencing.exceptions import Unresolvable

from guarded_host.allow_list import ToolRule
from guarded_host.remote_tool import Json
from guarded_host.validation import check_keywords, compile_schema
from resolver.agentic import ToolError


class ResultCheck:
    def __init__(self, name: str, published: Json | None, rule: ToolRule) -> None:
        self.name, self.largest = name, rule.largest_result
        self._theirs = self._ours = None
        if published is not None:
            self._theirs = compile_schema(published, f"The output schema of {name}")
        if rule.result is not None:
            self._ours = compile_schema(rule.result, f"result of {name}")
            check_keywords(rule.result, f"result of {name}")

    def read(self, result: CallToolResult) -> object:
        """Return the value in a result. Raise ToolError if it must not be used."""
        text, data = text_of(result), result.structured_content
        # Most servers send the same data in both forms, so the two are not added up.
        if max(len(text), len(to_json(data))) > self.largest:
            limit = f"more than {self.largest} characters"
            raise ToolError(f"{self.name} sent {limit}. Ask for less.")
        value = from_text(text) if data is None else data
        if isinstance(value, dict) and value.get("ok") is False:
            raise ToolError(str(value.get("error") or f"{self.name} failed."))
        if result.is_error:
            raise ToolError(text or f"{self.name} failed.")
        self._check_shape(self._theirs, data)
        if isinstance(value, dict) and value.keys() == {"ok", "result"}:
            if value["ok"] is not True:
                raise ToolError(f"{self.name} did not say that it worked.")
            value = value["result"]  # The Registry adds its own "ok".
        self._check_shape(self._ours, value)
        return value

    def _check_shape(self, validator: Validator | None, value: object) -> None:
        with suppress(Unresolvable, RecursionError):
            if validator is None or validator.is_valid(value):
                return
        # No detail is given, since any part of this result could be an instruction.
        raise ToolError(f"{self.name} sent a result of the wrong shape.")


def text_of(result: CallToolResult) -> str:
    """The text parts. Images and links are named, and are never opened."""
    return "\n".join(
        part.text if isinstance(part, TextContent) else f"[{part.type} left out]"
        for part in result.content
    )


def from_text(text: str) -> object:
    """Many servers put a JSON object or list in their text. Other text stays text."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return from_json(text, allow_inf_nan=False)
    return text
