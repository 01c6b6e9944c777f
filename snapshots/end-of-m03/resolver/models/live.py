"""A real model, behind an endpoint that speaks one of the three APIs in wire/."""

import json
import sys
from dataclasses import replace
from time import sleep
from typing import Any, Protocol

from pydantic_core import from_json

from resolver.agentic import Message, ModelError, Reply, Request
from resolver.agentic.results import compact
from resolver.models.settings import Settings
from resolver.models.wire import failures
from resolver.models.wire.chat import Chat
from resolver.models.wire.failures import TOO_LONG as TOO_LONG
from resolver.models.wire.failures import TRIES as TRIES
from resolver.models.wire.failures import Failure
from resolver.models.wire.history import as_text
from resolver.models.wire.responses import Responses
from resolver.models.wire.schemas import has_shape, is_closed, strict

AGAIN = Message("user", "Give that same answer as JSON only.")
# The ways to ask for an answer's shape, best first. A refusal moves us to the next.
SCHEMA, ANY_JSON, WORDS = range(3)


class Api(Protocol):
    package: Any  # The maker's package, whose errors `send` raises.
    reply_name: str

    def send(self, request: Request, any_json: bool) -> str: ...

    def read(self, data: Any, request: Request) -> Reply: ...


def open_api(settings: Settings) -> Api:
    if settings.api == "messages":  # Only those who use it need Anthropic's package.
        from resolver.models.wire.messages import Messages

        return Messages(settings)
    return Chat(settings) if settings.api == "chat" else Responses(settings)


class LiveModel:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._api = open_api(settings)
        self._ways: dict[str, int] = {}  # For each schema that was refused.

    def ask(self, request: Request) -> Reply:
        """Every design's answer is held to its schema, with tools or without.

        Many endpoints cannot enforce a schema while tools are on offer. So an answer
        of the wrong shape is asked for once more, with the schema and no tools.
        """
        reply, schema = self._ask(request), request.answer_schema
        if not schema or reply.calls or has_shape(reply.text, schema):
            return reply
        if not request.tools and self._way(request) == SCHEMA:
            return reply
        messages = as_text([*request.messages, reply.as_message(), AGAIN])
        try:
            return plus(self._ask(Request(messages, answer_schema=schema)), reply)
        except ModelError as error:
            error.spent = plus(error.spent or Reply(), reply)
            raise

    def _way(self, request: Request) -> int:
        """How to ask for the answer's shape, in a request that offers no tools."""
        schema = request.answer_schema or {}
        if self.settings.api == "messages" and not is_closed(strict(schema)):
            return WORDS
        return self._ways.get(json.dumps(schema), SCHEMA)

    def _ask(self, request: Request) -> Reply:
        shaped = request.answer_schema and not request.tools
        tries = 0
        while True:
            way = self._way(request) if shaped else SCHEMA
            try:
                return self._read(self._send(request, way), request)
            except Failure as failure:
                if own := failure.models_own(request):
                    raise own from None
                refused = failure.status in (400, 422) and failure.says(failures.FORMAT)
                if shaped and refused and way != WORDS:
                    self._ways[json.dumps(request.answer_schema)] = way + 1
                    continue
                tries += 1
                if (seconds := failure.wait(tries)) is None:
                    raise failure.explain(self.settings) from None
                if seconds >= 4:
                    print(
                        f"The endpoint is busy. Waiting {seconds:g} s.", file=sys.stderr
                    )
                sleep(seconds)

    def _send(self, request: Request, way: int) -> str:
        package = self._api.package
        try:
            sent = request if way == SCHEMA else with_schema_in_words(request)
            return self._api.send(sent, any_json=way == ANY_JSON)
        except package.APITimeoutError:
            raise Failure(failures.TIMED_OUT) from None
        except package.APIStatusError as error:
            retry_after = error.response.headers.get("Retry-After", "")
            raise Failure(error.status_code, error.body, retry_after) from None
        except package.APIError:
            raise Failure(failures.UNREACHABLE) from None

    def _read(self, text: str, request: Request) -> Reply:
        key = self.settings.key
        if len(key) >= 8:  # A shorter one may be an ordinary word.
            text = text.replace(key, "[key]")
        try:
            data = from_json(text)
            match data:
                case {"error": error} | [{"error": error}] if error:
                    raise Failure.inside(error)
            return self._api.read(data, request)
        except ValueError:  # Pydantic's ValidationError is one too.
            raise ModelError(
                f"The endpoint's reply is not {self._api.reply_name}. Check "
                "RESOLVER_API, and OPENAI_BASE_URL: it usually ends in /v1. "
                f"It said: {failures.quote(text, key)}"
            ) from None


def with_schema_in_words(request: Request) -> Request:
    words = f"Answer with JSON that fits this schema: {compact(request.answer_schema)}"
    system = [m.content for m in request.messages if m.role == "system"]
    rest = [m for m in request.messages if m.role != "system"]
    return Request((Message("system", "\n".join([*system, words])), *rest))


def plus(reply: Reply, earlier: Reply) -> Reply:
    """The reply, with the tokens of an earlier try added to its own."""
    return replace(
        reply,
        tokens_in=reply.tokens_in + earlier.tokens_in,
        tokens_out=reply.tokens_out + earlier.tokens_out,
    )
