"""A real model, behind any endpoint that speaks OpenAI's chat-completions format."""

import re
from typing import Any

import openai
from pydantic import ValidationError

from resolver.agentic import ModelError, Reply, Request
from resolver.models.recording import NoAnswer
from resolver.models.settings import Settings
from resolver.models.wire import Completion, read_reply, request_body

TRIES = 3  # The client waits and tries again after a time-out, a 429 or a 5xx.
TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long", re.I)


class LiveModel:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._limit_name = "max_tokens"
        self._client = openai.OpenAI(
            base_url=str(settings.base_url),
            api_key=settings.key or "none",  # The client insists on one.
            timeout=settings.timeout,
            max_retries=TRIES - 1,
        )

    def ask(self, request: Request) -> Reply:
        try:
            text = self._send(request_body(request))
        except openai.OpenAIError as error:
            raise self._explain(error) from None
        if len(self.settings.key) >= 8:  # A shorter one may be an ordinary word.
            text = text.replace(self.settings.key, "[key]")
        try:
            completion = Completion.model_validate_json(text)
        except ValidationError:
            raise ModelError(
                "The endpoint's reply is not a chat completion. Check OPENAI_BASE_URL: "
                f"it usually ends in /v1. It said: {self._quote(text)}"
            ) from None
        return read_reply(completion, request)

    def _send(self, body: dict[str, Any]) -> str:
        limit_name = self._limit_name
        options: dict[str, Any] = {limit_name: self.settings.max_tokens}
        if self.settings.temperature is not None:
            options["temperature"] = self.settings.temperature
        chat = self._client.chat.completions.with_raw_response
        try:
            return chat.create(model=self.settings.model, **body, **options).text
        except openai.BadRequestError as error:
            # Some hosted models know the limit only by a newer name, and say so.
            newer = "max_completion_tokens"
            if limit_name == newer or newer not in str(error.body):
                raise
            self._limit_name = newer
            return self._send(body)

    def _explain(self, error: openai.OpenAIError) -> ModelError:
        if isinstance(error, openai.APITimeoutError):
            return ModelError(
                f"The endpoint timed out {TRIES} times. For a slow model, raise "
                f"RESOLVER_TIMEOUT, which is now {self.settings.timeout:g} seconds."
            )
        if not isinstance(error, openai.APIStatusError):
            return ModelError(
                "Cannot reach the endpoint. Start the server, or mend OPENAI_BASE_URL."
            )
        status, body = error.status_code, error.body
        if status in (401, 403):  # Never quoted: such a reply may show part of the key.
            return ModelError(
                f"The endpoint refused the key ({status}). Check OPENAI_API_KEY."
            )
        if status == 413 or (status != 429 and TOO_LONG.search(str(body))):
            return NoAnswer(
                "The conversation does not fit in the model's context. Send less, or "
                "give the server a larger context."
            )
        if status == 404:
            advice = "Check RESOLVER_MODEL, and that OPENAI_BASE_URL ends in /v1."
        elif status == 429:
            advice = "You met a rate limit or a quota. Wait, or check your account."
        elif status >= 500:
            advice = "The server failed. Read its log, or try again later."
        else:
            advice = "Find what it supports with: python -m resolver endpoint"
        said = self._quote(
            body.get("message", body) if isinstance(body, dict) else body
        )
        return ModelError(f"The endpoint answered {status}. {advice} It said: {said}")

    def _quote(self, said: object) -> str:
        """The start of what the endpoint said. It goes in a trace, so without a key."""
        key = self.settings.key
        return (str(said).replace(key, "[key]") if key else str(said))[:200]
