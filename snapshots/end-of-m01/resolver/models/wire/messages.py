"""Anthropic's Messages API."""

import json
from collections.abc import Iterable
from typing import Any

import anthropic
from pydantic import BaseModel, NonNegativeInt

from resolver.agentic import Message, Reply, Request, ToolCall
from resolver.agentic.messages import Schema
from resolver.agentic.results import compact
from resolver.models.settings import Settings
from resolver.models.wire.history import keeping, original_of, tidy
from resolver.models.wire.replies import Raw, make_reply
from resolver.models.wire.schemas import is_closed, strict

CUT_OFF = ("max_tokens", "model_context_window_exceeded")
DISCARDED = {
    "refusal": "A safety check stopped it.",
    "schema_enforcement_failed": "It could not follow the schema.",
}


class Messages:
    package: Any = anthropic
    reply_name = "a reply of the Messages API"

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        options = settings.for_client()
        # This client adds /v1 itself, and the other two APIs have it in the address.
        options["base_url"] = options["base_url"].rstrip("/").removesuffix("/v1")
        self.client = anthropic.Anthropic(**options)

    def send(self, request: Request, any_json: bool) -> str:
        """This API has no mode for any JSON, so there the prompt's words must do."""
        history = list(tidy(request.messages, id_pattern=r"[A-Za-z0-9_-]+"))
        body: dict[str, Any] = {
            "messages": turns(m for m in history if m.role != "system"),
            "max_tokens": self.settings.max_tokens,
        }
        if system := [m.content for m in history if m.role == "system"]:
            body["system"] = "\n".join(system)
        output: dict[str, Any] = {}
        if request.tools:
            body["tools"] = [tool_body(tool["function"]) for tool in request.tools]
        elif request.answer_schema and is_closed(
            schema := strict(request.answer_schema)
        ):
            schema = anthropic.transform_schema(schema)
            output["format"] = {"type": "json_schema", "schema": schema}
        if self.settings.effort == "none":
            body["thinking"] = {"type": "disabled"}
        elif self.settings.effort:
            output["effort"] = self.settings.effort
        if output:
            body["output_config"] = output
        create = self.client.messages.with_raw_response.create
        return create(**self.settings.added_to(body)).text()

    def read(self, data: Any, request: Request) -> Reply:
        said = Said.model_validate(data)
        cut_off, calls = said.stop_reason in CUT_OFF, []
        for block in said.content:
            if block.type == "tool_use":
                arguments = compact(block.input)
                # The server closes a call that was cut off, so that it looks whole.
                if cut_off and block is said.content[-1]:
                    arguments = arguments[:-1]
                calls.append(ToolCall(block.name, arguments, block.id))
        usage = said.usage or Usage()
        raw = Raw(
            "".join(block.text for block in said.content if block.type == "text"),
            tuple(calls),
            usage.tokens_in(),
            usage.output_tokens,
            cut_off,
            refusal=DISCARDED.get(said.stop_reason or "", ""),
        )
        reply = make_reply(raw, request, self.settings.max_tokens)
        return keeping(reply, "messages", data["content"])


def tool_body(function: Schema) -> dict[str, Any]:
    about = {key: function[key] for key in ("name", "description") if key in function}
    return about | {"input_schema": function["parameters"]}


def turns(messages: Iterable[Message]) -> list[dict[str, Any]]:
    """The user and the assistant take turns. All results of a step share one turn."""
    found: list[dict[str, Any]] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        if not found or found[-1]["role"] != role:
            found.append({"role": role, "content": []})
        found[-1]["content"] += blocks_of(message)
    return found


def blocks_of(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        result = {"tool_use_id": message.call_id, "content": message.content}
        return [{"type": "tool_result", **result}]
    blocks = original_of(message, "messages")
    if blocks is None:
        blocks = [{"type": "text", "text": message.content}]
        blocks += [{"type": "tool_use"} for _ in message.calls]
    asked = [block for block in blocks if block["type"] == "tool_use"]
    for block, call in zip(asked, message.calls, strict=True):
        block |= {"id": call.id, "name": call.name, "input": json.loads(call.arguments)}
    return [b for b in blocks if b["type"] != "text" or b.get("text", "").strip()]


class Block(BaseModel):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None


class Usage(BaseModel):
    input_tokens: NonNegativeInt = 0
    cache_creation_input_tokens: NonNegativeInt | None = None
    cache_read_input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt = 0  # Thinking is counted in this.

    def tokens_in(self) -> int:
        written, read = self.cache_creation_input_tokens, self.cache_read_input_tokens
        return self.input_tokens + (written or 0) + (read or 0)


class Said(BaseModel):
    content: list[Block]
    stop_reason: str | None = None
    usage: Usage | None = None
