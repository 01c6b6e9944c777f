"""Lets a model use tools. Nothing in this package knows about the shop."""

from resolver.agentic.budget import Budget
from resolver.agentic.fake import FakeModel, tool_call
from resolver.agentic.loop import Agent
from resolver.agentic.messages import (
    Message,
    Model,
    ModelError,
    Reply,
    Request,
    ToolCall,
)
from resolver.agentic.registry import Registry
from resolver.agentic.results import ErrorKind, FatalToolError, ToolError, ToolResult
from resolver.agentic.run import Run, Stop
from resolver.agentic.tool import Tool, tool, write_tool

__all__ = [
    "Agent",
    "Budget",
    "ErrorKind",
    "FakeModel",
    "FatalToolError",
    "Message",
    "Model",
    "ModelError",
    "Registry",
    "Reply",
    "Request",
    "Run",
    "Stop",
    "Tool",
    "ToolCall",
    "ToolError",
    "ToolResult",
    "tool",
    "tool_call",
    "write_tool",
]
