"""The tools that a run may use, and the only place where one is called."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from .contracts import call_tool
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

    def scoped(self, names: Iterable[str]) -> "Registry":
        """A new registry with only the named tools. It can narrow, never widen."""
        wanted = set(names)
        return Registry(tool for tool in self if tool.name in wanted)

    def described(self, descriptions: Mapping[str, str]) -> "Registry":
        """The same tools in our own words. A description is a part of the prompt."""
        if unknown := descriptions.keys() - self._tools.keys():
            raise ValueError(f"There is no tool named {', '.join(sorted(unknown))}.")
        return Registry(
            replace(tool, description=descriptions.get(tool.name, tool.description))
            for tool in self
        )

    def dispatch(self, call: ToolCall) -> ToolResult:
        """Look the tool up by name, and run it inside its contracts."""
        tool = self._tools.get(call.name)
        if tool is None:
            return ToolResult(error=ToolError("There is no such tool."))
        return call_tool(tool, call.arguments)
