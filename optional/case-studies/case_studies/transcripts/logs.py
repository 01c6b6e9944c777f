"""The shape of one logged run: chat-completions messages, and how it was graded."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import AliasChoices, AliasPath, BaseModel, Field


class Function(BaseModel):
    name: str
    arguments: Any = Field(validation_alias=AliasChoices("arguments", "kwargs"))

    def parsed(self) -> Any:
        return parse(self.arguments)

    def key(self) -> str:
        """The same for two calls that differ only in spacing or order of arguments."""
        return f"{self.name} {json.dumps(self.parsed(), sort_keys=True)}"


class ToolCall(BaseModel):
    id: str = ""
    function: Function


class Part(BaseModel):
    text: str = ""  # A picture has none.


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[Part] | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


@dataclass
class Call:
    """A tool call, with what came before and after it."""

    function: Function
    user_said: str  # The user's last message before the call.
    result: str | None = None  # None if the log has no answer to it.

    @property
    def refused(self) -> bool:
        """The result starts with "Error", or is JSON that reports an error."""
        match parse(self.result):
            case str(text):
                return text.lstrip().lower().startswith("error")
            case dict(fields):
                return fields.get("ok") is False or bool(fields.get("error"))
        return False

    @property
    def made(self) -> bool:
        return self.result is not None and not self.refused


class Log(BaseModel):
    """One run. The second name of a field is the one in tau-bench's files."""

    messages: list[Message] = Field(validation_alias=AliasChoices("messages", "traj"))
    task_id: int | str | None = None
    trial: int | None = None
    reward: float | None = Field(None, ge=0, le=1)  # 1 is a success.
    expected: list[Function] | None = Field(  # The calls that the task needs.
        None,
        validation_alias=AliasChoices("expected", AliasPath("info", "task", "actions")),
    )

    def calls(self) -> list[Call]:
        """Every call, in order. A model may use one call ID more than once."""
        calls: list[Call] = []
        waiting: dict[str, list[Call]] = {}
        user_said = ""
        for message in self.messages:
            if message.role == "user":
                user_said = message.text
            elif message.tool_calls:
                waiting = {}  # A result answers the latest message that made calls.
                for asked in message.tool_calls:
                    calls.append(Call(asked.function, user_said))
                    waiting.setdefault(asked.id, []).append(calls[-1])
            elif message.role == "tool" and (
                unanswered := waiting.get(message.tool_call_id or "")
            ):
                unanswered.pop(0).result = message.text
        return calls


def parse(value: Any) -> Any:
    """What a JSON text stands for. Anything else, such as broken JSON, stays as is."""
    try:
        return json.loads(value)
    except (TypeError, ValueError, RecursionError):
        return value
