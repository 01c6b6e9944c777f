"""OpenAI's Responses API. It is asked to store nothing, so each request holds all."""

from typing import Any

import openai
from pydantic import BaseModel, NonNegativeInt

from resolver.agentic import Message, Reply, Request, ToolCall
from resolver.models.settings import Settings
from resolver.models.wire.failures import Failure
from resolver.models.wire.history import keeping, original_of, tidy
from resolver.models.wire.replies import Raw, make_reply
from resolver.models.wire.schemas import is_closed, strict


class Responses:
    package: Any = openai
    reply_name = "a reply of the Responses API"

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        # With nothing stored, this is how reasoning lasts from step to step.
        self.include = ["reasoning.encrypted_content"]
        self.client = openai.OpenAI(**settings.for_client())

    def send(self, request: Request, any_json: bool) -> str:
        history = tidy(request.messages, id_pattern=r".{1,64}")
        body: dict[str, Any] = {
            "input": [item for message in history for item in items_of(message)],
            "max_output_tokens": self.settings.max_tokens,
            "store": False,
            "include": self.include,
        }
        if request.tools:
            # Strict tools would have to require every optional parameter.
            loose = {"type": "function", "strict": False}
            body["tools"] = [tool["function"] | loose for tool in request.tools]
        elif request.answer_schema:
            schema = strict(request.answer_schema)
            answer = {"name": "answer", "schema": schema, "strict": is_closed(schema)}
            body["text"] = {"format": {"type": "json_schema", **answer}}
        if any_json:
            body["text"] = {"format": {"type": "json_object"}}
        if self.settings.effort:
            body["reasoning"] = {"effort": self.settings.effort}
        create = self.client.responses.with_raw_response.create
        try:
            return create(**self.settings.added_to(body)).text
        except openai.BadRequestError as error:
            # A model that does not reason refuses to be asked for its reasoning.
            if not body["include"] or "Encrypted content is not" not in str(error.body):
                raise
            self.include = []
            return self.send(request, any_json)

    def read(self, data: Any, request: Request) -> Reply:
        response = Response.model_validate(data)
        if response.status not in ("completed", "incomplete"):
            raise Failure(502, f"The response's status is {response.status}.")
        said = [item for item in response.output if item.type == "message"]
        # Remarks along the way are no part of the answer.
        said = [item for item in said if item.phase != "commentary"] or said
        parts = [part for item in said for part in item.content or []]
        calls = tuple(
            ToolCall(item.name, item.arguments or "", item.call_id or "")
            for item in response.output
            if item.type == "function_call"
        )
        usage = response.usage or Usage()
        filtered = (response.incomplete_details or {}).get("reason") == "content_filter"
        refusal = "".join(part.refusal for part in parts)
        raw = Raw(
            "".join(part.text for part in parts),
            calls,
            usage.input_tokens,
            usage.output_tokens,
            cut_off=response.status == "incomplete" and not filtered,
            refusal="A content filter stopped it." if filtered else refusal,
        )
        reply = make_reply(raw, request, self.settings.max_tokens)
        return keeping(reply, "responses", data["output"])


def items_of(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        result = {"call_id": message.call_id, "output": message.content}
        return [{"type": "function_call_output", **result}]
    items = original_of(message, "responses")
    if items is None:
        said = {"type": "message", "role": message.role, "content": message.content}
        items = [said] if message.content.strip() else []
        items += [{"type": "function_call"} for _ in message.calls]
    asked = [item for item in items if item.get("type") == "function_call"]
    for item, call in zip(asked, message.calls, strict=True):
        item |= {"call_id": call.id, "name": call.name, "arguments": call.arguments}
    return list(items)


class Part(BaseModel):
    text: str = ""
    refusal: str = ""


class Item(BaseModel):
    type: str
    content: list[Part] | None = None
    phase: str | None = None
    name: str = ""
    arguments: str | None = None
    call_id: str | None = None


class Usage(BaseModel):
    input_tokens: NonNegativeInt = 0
    output_tokens: NonNegativeInt = 0  # Reasoning is counted in this.


class Response(BaseModel):
    output: list[Item]
    status: str = "completed"
    incomplete_details: dict[str, Any] | None = None
    usage: Usage | None = None
