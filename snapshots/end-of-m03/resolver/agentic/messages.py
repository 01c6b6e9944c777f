"""What is sent to a model, and what comes back."""

import json
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Schema = dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """A model's request to use a tool. Nothing has run yet."""

    name: str
    arguments: str  # JSON text, exactly as the model wrote it. It may be broken.
    id: str = "call"


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[ToolCall, ...] = ()  # On an assistant message: what it asks for.
    call_id: str = ""  # On a tool message: the call that it answers.
    provider_data: str = ""  # On an assistant message: see Reply.

    def tokens(self) -> int:
        calls = "".join(call.name + call.arguments for call in self.calls)
        return estimate_tokens(self.content + calls)


@dataclass(frozen=True)
class Request:
    """All that a model knows. It remembers nothing from one request to the next."""

    messages: tuple[Message, ...]
    tools: tuple[Schema, ...] = ()
    answer_schema: Schema | None = None
    last_try: bool = False  # This is the model's one more try. It gets no other.

    def tokens(self) -> int:
        schemas = sum(estimate_tokens(json.dumps(schema)) for schema in self.tools)
        return schemas + sum(message.tokens() for message in self.messages)


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    tokens_in: int = 0
    tokens_out: int = 0
    cut_off: bool = False  # The model reached its output limit before it finished.
    provider_data: str = ""  # What a provider needs back, such as signed reasoning.
    retried: bool = False  # The model has had its one more try. Do not ask again.

    def as_message(self) -> Message:
        return Message(
            "assistant", self.text, self.calls, provider_data=self.provider_data
        )


class Model(Protocol):
    """Anything that can answer a request: a script, a simulation or a real model."""

    def ask(self, request: Request) -> Reply: ...


class ModelError(Exception):
    """The model could not answer at all. If it used tokens, `spent` counts them."""

    def __init__(self, *args: object, spent: Reply | None = None) -> None:
        super().__init__(*args)
        self.spent = spent


def estimate_tokens(text: str) -> int:
    """A rule of thumb for English: one token for every four characters."""
    return (len(text) + 3) // 4
