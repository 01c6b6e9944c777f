"""Chat completions: OpenAI's older API, which most other providers also speak."""

import json
from typing import Any

import openai
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from resolver.agentic import Message, Reply, Request, ToolCall
from resolver.models.settings import Settings
from resolver.models.wire.failures import Failure
from resolver.models.wire.history import keeping, original_of, sendable, tidy
from resolver.models.wire.replies import Raw, make_reply
from resolver.models.wire.schemas import is_closed, strict

# Providers send these, and some refuse to be sent them. All else goes back.
ONLY_OUTPUT = {"role", "annotations", "audio", "function_call", "index", "type"}


class Chat:
    package: Any = openai
    reply_name = "a chat completion"

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.limit_name = "max_tokens"
        self.client = openai.OpenAI(**settings.for_client())

    def send(self, request: Request, any_json: bool) -> str:
        settings, limit_name = self.settings, self.limit_name
        body = request_body(request) | {limit_name: settings.max_tokens}
        if any_json:
            body["response_format"] = {"type": "json_object"}
        if settings.effort:
            body["reasoning_effort"] = settings.effort
        create = self.client.chat.completions.with_raw_response.create
        try:
            return create(**settings.added_to(body)).text
        except openai.BadRequestError as error:
            # Some hosted models know the limit only by a newer name, and say so.
            newer = "max_completion_tokens"
            if limit_name == newer or newer not in str(error.body):
                raise
            self.limit_name = newer
            return self.send(request, any_json)

    def read(self, data: object, request: Request) -> Reply:
        completion = Completion.model_validate(data)
        return read_reply(completion, request, self.settings.max_tokens)


def request_body(request: Request) -> dict[str, Any]:
    messages = [message_body(message) for message in tidy(request.messages)]
    body: dict[str, Any] = {"messages": messages}
    if request.tools:
        body["tools"] = list(request.tools)
    elif request.answer_schema:  # Never both: a forced answer leaves no way to call.
        schema = strict(request.answer_schema)
        answer = {"name": "answer", "schema": schema, "strict": is_closed(schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": answer}
    return body


def message_body(message: Message) -> dict[str, Any]:
    body: dict[str, Any] = {"role": message.role, "content": message.content or None}
    body |= original_of(message, "chat") or {}
    if message.calls:
        extras = body.get("tool_calls") or [{}] * len(message.calls)
        pairs = zip(extras, message.calls, strict=True)
        body["tool_calls"] = [extra | call_body(call) for extra, call in pairs]
    if message.role == "tool":
        body["tool_call_id"] = message.call_id
    return body


def call_body(call: ToolCall) -> dict[str, Any]:
    call = sendable(call, call.id)
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


# A reply is outside data. These classes allow the ways in which endpoints differ.
class Open(BaseModel):
    model_config = ConfigDict(extra="allow")

    def extras(self) -> dict[str, Any]:
        """The provider's own fields, such as reasoning and its signature."""
        pairs = (self.model_extra or {}).items()
        return {k: v for k, v in pairs if v is not None and k not in ONLY_OUTPUT}


class Function(BaseModel):
    name: str
    arguments: Any = None  # It should be JSON text. Some endpoints send an object.

    def arguments_text(self) -> str:
        given = "" if self.arguments is None else self.arguments
        return given if isinstance(given, str) else json.dumps(given)


class Call(Open):
    id: str | int | None = None
    function: Function


class Part(Open):
    text: str = ""


class Said(Open):
    content: str | list[Part] | None = None
    tool_calls: list[Call] | None = None
    refusal: str | None = None

    def text(self) -> str:
        given = self.content or ""
        return given if isinstance(given, str) else "".join(p.text for p in given)


class Choice(BaseModel):
    message: Said = Said()  # Gemini leaves it out when thinking used the whole limit.
    finish_reason: str | None = None
    native_finish_reason: str | None = None
    error: Any = None


class Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    total_tokens: NonNegativeInt | None = None

    def tokens_out(self) -> int:
        """Some providers count thinking only in the total."""
        rest = (
            (self.total_tokens or 0) - self.prompt_tokens if self.prompt_tokens else 0
        )
        return max(self.completion_tokens or 0, rest)


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


def read_reply(completion: Completion, request: Request, limit: int = 0) -> Reply:
    choice, usage = completion.choices[0], completion.usage or Usage()
    said, finish = choice.message, choice.finish_reason or ""
    if choice.error or finish in ("error", "insufficient_system_resource"):
        why = f"The reply ended with: {choice.native_finish_reason or finish}."
        raise Failure.inside(choice.error or why)
    given = said.tool_calls or []
    calls = tuple(
        ToolCall(call.function.name, call.function.arguments_text(), str(call.id or ""))
        for call in given
    )
    filtered = "A content filter stopped it." if "content_filter" in finish else ""
    raw = Raw(
        said.text(),
        calls,
        usage.prompt_tokens or 0,
        usage.tokens_out(),
        cut_off=finish in ("length", "model_length"),
        refusal=said.refusal or filtered,
    )
    reply = make_reply(raw, request, limit)
    original = said.extras()
    if said.content != reply.text and (
        isinstance(said.content, list) or raw.text.strip()
    ):
        original |= said.model_dump(include={"content"}, exclude_unset=True)
    if any(call.extras() for call in given):
        original["tool_calls"] = [call.extras() for call in given]
    return keeping(reply, "chat", original) if original else reply
