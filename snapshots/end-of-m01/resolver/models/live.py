"""A real model, reached through Pydantic AI's direct model API."""

import json
import re
from contextlib import suppress
from dataclasses import replace

import pydantic_ai as ai
from anyio.from_thread import start_blocking_portal
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_core import from_json

from resolver.agentic import Message, ModelError, Reply, Request, ToolCall
from resolver.models.client import PROFILE, Http, adapted, new_id, open_model
from resolver.models.constrained import as_text, plus
from resolver.models.failures import wait_or_raise
from resolver.models.matching import fingerprint
from resolver.models.recording import NoAnswer
from resolver.models.settings import Settings

AGAIN = Message("user", "Give that same answer as JSON only.")
RESPONSE = TypeAdapter(ai.ModelResponse)


class LiveModel:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.profile = PROFILE

    def ask(self, request: Request) -> Reply:
        """Every design's answer is held to its schema, with tools or without.

        Many endpoints cannot enforce a schema while tools are on offer. So an answer
        of the wrong shape is asked for once more, with the schema and no tools.
        """
        reply, schema = self._ask(request), request.answer_schema
        if not schema or reply.calls or request.last_try:
            return reply
        with suppress(ValueError):
            if Draft202012Validator(schema).is_valid(from_json(reply.text)):
                return reply
        messages = as_text([*request.messages, reply.as_message(), AGAIN])
        try:
            second = self._ask(Request(messages, answer_schema=schema))
        except ModelError as error:
            error.spent = replace(plus(error.spent or Reply(), reply), retried=True)
            raise
        return replace(plus(second, reply), retried=True)

    def _ask(self, request: Request, tries: int = 1) -> Reply:
        profile = self.profile
        try:
            # A portal works even if the caller has an event loop of its own.
            with start_blocking_portal() as portal:
                response = portal.call(self._send, request)
        except Exception as error:  # An odd reply can cause any kind of error.
            if (better := adapted(profile, error)) != profile:
                self.profile = better
                return self._ask(request, tries)
            wait_or_raise(error, request, tries)
            return self._ask(request, tries + 1)
        return read_reply(response, request)

    async def _send(self, request: Request) -> ai.ModelResponse:
        settings = self.settings
        is_claude = settings.api == "messages" or "claude" in settings.model.lower()
        async with Http(settings) as http:
            return await model_request(
                open_model(settings, http, self.profile),
                history(request, is_claude),
                model_settings=settings.for_request(),
                model_request_parameters=self._parameters(request),
            )

    def _parameters(self, request: Request) -> ModelRequestParameters:
        """Tools or a schema, never both: a forced answer leaves no way to call."""
        if request.tools or not request.answer_schema:
            tools = [
                ai.ToolDefinition(
                    name=f["name"],
                    description=f["description"],
                    parameters_json_schema=f["parameters"],
                    strict=False,
                )
                for f in (tool["function"] for tool in request.tools)
            ]
            return ModelRequestParameters(function_tools=tools)
        # Strict mode would force an object with free keys to be empty.
        schema = request.answer_schema
        strict = not re.search(r'"additionalProperties": [t{]', json.dumps(schema))
        native = self.profile["supports_json_schema_output"]
        native = native and (strict or self.settings.api != "messages")
        return ModelRequestParameters(
            output_mode="native" if native else "prompted",
            output_object=OutputObjectDefinition(schema, "answer", strict=strict),
        )


def history(request: Request, is_claude: bool) -> list[ai.ModelMessage]:
    """The conversation in the library's form, with each call given one result."""
    sent: list[ai.ModelMessage] = []
    names = {call.id: call.name for each in request.messages for call in each.calls}
    for place, message in enumerate(request.messages):
        text, call_id = message.content.strip() or "(empty)", message.call_id
        if message.role == "system":
            parts = [ai.SystemPromptPart(text)] if message.content.strip() else []
            sent.append(ai.ModelRequest(parts))
        elif message.role == "user":
            sent.append(ai.ModelRequest([ai.UserPromptPart(text)]))
        elif message.role == "tool":
            result = ai.ToolReturnPart(names.get(call_id, ""), text, call_id)
            sent.append(ai.ModelRequest([result]))
        else:
            # Claude signs its thinking to all that came before, which a trim changes.
            start = 0 if is_claude else place
            sent.append(as_response(request.messages[start : place + 1]))
    return ai.messages.repair_messages(sent)


def as_response(messages: tuple[Message, ...]) -> ai.ModelResponse:
    """The last message. It keeps its reasoning only if these messages are unchanged."""
    *_, message = messages
    with suppress(ValueError):
        kept = RESPONSE.validate_json(message.provider_data)
        if fingerprint(Request(messages)) in (kept.metadata or {}).get("valid_in", []):
            return kept
    text = [ai.TextPart(message.content)] if message.content.strip() else []
    calls = [ai.ToolCallPart(c.name, c.arguments, c.id) for c in message.calls]
    return ai.ModelResponse([*text, *calls])


def read_reply(response: ai.ModelResponse, request: Request) -> Reply:
    """A reply, or the model's own failure. Either way its tokens are counted."""
    cut_off, usage = response.finish_reason == "length", response.usage
    text, calls = read_text(response), read_calls(response, request)
    # With no count from the endpoint we estimate, or the budget would never run out.
    tokens_out = usage.output_tokens or Message("assistant", text, calls).tokens()
    spent = Reply(text, (), usage.input_tokens or request.tokens(), tokens_out, cut_off)
    if response.finish_reason in ("content_filter", "error"):
        why = "The model or a content filter refused. A person must take over."
    elif cut_off and not calls:
        why = "The reply was cut off. Raise RESOLVER_MAX_TOKENS: thinking counts too."
    elif not calls and (not text or response.finish_reason == "tool_call"):
        why = "The reply was empty, or lost its call. Does the endpoint support tools?"
    else:
        said = Message("assistant", text, calls)
        contexts = [Request((said,)), Request((*request.messages, said))]
        response.metadata = {"valid_in": [fingerprint(each) for each in contexts]}
        kept = RESPONSE.dump_json(response, exclude={"provider_url"}, exclude_none=True)
        return replace(spent, calls=calls, provider_data=kept.decode())
    raise NoAnswer(why, spent=spent)


def read_text(response: ai.ModelResponse) -> str:
    """The reply without its thinking, or the JSON object that it ends with.

    An object in the middle of a sentence is never taken: the model may be quoting a
    planted note, to say that it will not obey.
    """
    text = "".join(
        part.content
        for part in response.parts
        if part.part_kind == "text"
        and (part.provider_details or {}).get("phase") != "commentary"
    )
    bare = text.strip().removesuffix("```")
    for start in re.finditer(r'(\A|[^":]\n|[^"]:|</think>|```\w*)\s*(?=\{)', bare):
        with suppress(ValueError):
            from_json(bare[start.end() :])
            return bare[start.end() :].strip()
    return text.rpartition("</think>")[2].strip()


def read_calls(response: ai.ModelResponse, request: Request) -> tuple[ToolCall, ...]:
    """The calls as the model wrote them. Each gets an ID that no other call has."""
    functions = [tool["function"] for tool in request.tools]
    bare = {f["name"] for f in functions if not f["parameters"].get("properties")}
    used, calls = [call.id for each in request.messages for call in each.calls], []
    for part in response.tool_calls:
        text = part.args if isinstance(part.args, str) else json.dumps(part.args)
        if part.tool_name in bare and text.strip() in ("", "null"):
            text = "{}"
        if response.finish_reason == "length" and part is response.parts[-1]:
            text = text.rstrip("}")  # Anthropic closes a cut-off call, as if whole.
        if part.tool_call_id in used:
            part.tool_call_id = new_id()
        used.append(part.tool_call_id)
        calls.append(ToolCall(part.tool_name, text, part.tool_call_id))
        part.tool_name = re.sub(r"[^\w-]", "_", part.tool_name, flags=re.A)[:64] or "_"
    return tuple(calls)
