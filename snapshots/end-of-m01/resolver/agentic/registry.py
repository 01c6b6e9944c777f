"""The tools that a run may use, and the only place where one is called."""

from collections.abc import Iterable, Iterator

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from .messages import Schema, ToolCall
from .results import ToolError, ToolResult
from .tool import Tool


class Registry:
    def __init__(self, tools: Iterable[Tool]) -> None:
        self._tools: dict[str, Tool] = {}
        for tool in tools:
            if tool.name in self._tools:
                raise ValueError(f"Two tools are named {tool.name}.")
            self._tools[tool.name] = tool

    def __len__(self) -> int:
        return len(self._tools)

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def schemas(self) -> list[Schema]:
        return [tool.to_schema() for tool in self]

    def dispatch(self, call: ToolCall) -> ToolResult:
        """Look the tool up by name, read its arguments, and run it."""
        tool = self._tools.get(call.name)
        if tool is None:
            return ToolResult(error=ToolError("There is no such tool."))
        try:
            parsed = tool.arguments.model_validate_json(call.arguments)
        except ValidationError:
            return ToolResult(error=ToolError(f"Invalid arguments for {tool.name}."))
        arguments = {name: getattr(parsed, name) for name in parsed.model_fields_set}
        try:
            return ToolResult(to_jsonable_python(tool.function(**arguments)))
        except ToolError as error:
            return ToolResult(error=error)
