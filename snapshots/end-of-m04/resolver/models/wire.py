"""Translates requests into chat-completions JSON, and its replies back."""

import json
import re
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt

from resolver.agentic import Message, Reply, Request, ToolCall
from resolver.models.recording import NoAnswer

THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
CODE_FENCE = re.compile(r"\A```(?:json)?(.*)```\Z", re.DOTALL | re.IGNORECASE)


def request_body(request: Request) -> dict[str, Any]:
    body: dict[str, Any] = {"messages": [message_body(m) for m in request.messages]}
    if request.tools:
        body["tools"] = list(request.tools)
    elif request.answer_schema:  # Never both: a forced answer leaves no way to call.
        schema = {"name": "answer", "schema": request.answer_schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body


def message_body(message: Message) -> dict[str, Any]:
    body: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        body["tool_calls"] = [call_body(call) for call in message.calls]
    if message.role == "tool":
        body["tool_call_id"] = message.call_id
    return body


def call_body(call: ToolCall) -> dict[str, Any]:
    # Some endpoints refuse a whole conversation if one earlier call is broken.
    try:
        is_object = isinstance(json.loads(call.arguments), dict)
    except (ValueError, RecursionError):
        is_object = False
    arguments = call.arguments if is_object else json.dumps({"broken": call.arguments})
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


# A reply is outside data. These classes allow the ways in which endpoints differ.
class Function(BaseModel):
    name: str
    arguments: Any = None  # It should be JSON text. Some endpoints send an object.

    def arguments_text(self) -> str:
        given = "" if self.arguments is None else self.arguments
        return given if isinstance(given, str) else json.dumps(given)


class Call(BaseModel):
    id: str | int | None = None
    function: Function


class Part(BaseModel):
    text: str = ""


class Said(BaseModel):
    content: str | list[Part] | None = None
    tool_calls: list[Call] | None = None
    refusal: str | None = None

    def text(self) -> str:
        given = self.content or ""
        whole = given if isinstance(given, str) else "".join(p.text for p in given)
        return THINKING.sub("", whole).strip()


class Choice(BaseModel):
    message: Said
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


def read_reply(completion: Completion, request: Request) -> Reply:
    choice, usage = completion.choices[0], completion.usage or Usage()
    text = choice.message.text()
    if request.answer_schema:
        text = CODE_FENCE.sub(r"\1", text).strip()
    calls = tuple(
        ToolCall(
            call.function.name,
            call.function.arguments_text(),
            str(call.id or f"call-{len(request.messages)}-{number}"),
        )
        for number, call in enumerate(choice.message.tool_calls or [])
    )
    if choice.message.refusal or choice.finish_reason == "content_filter":
        why = choice.message.refusal or "A content filter stopped it."
        raise NoAnswer(f"The model refused, so a person must take this ticket. {why}")
    # A call that was cut off goes on. The registry refuses it, and tells the model.
    if choice.finish_reason == "length" and not calls:
        raise NoAnswer(
            "The reply was cut off. Raise RESOLVER_MAX_TOKENS, unless the model is "
            f"only repeating itself. It began: {text[:200]}"
        )
    if not text and not calls:
        raise NoAnswer("The reply was empty. Check with: python -m resolver endpoint")
    # With no count from the endpoint we estimate, or the budget would never run out.
    tokens_in = usage.prompt_tokens or request.tokens()
    tokens_out = usage.completion_tokens or Message("assistant", text, calls).tokens()
    return Reply(text, calls, tokens_in, tokens_out)
