"""Says whose fault a failed request is, whether to try again, and how to mend it.

A provider's status code does not settle that. A 200 can carry a rate limit, and a 400
or a 500 can mean only that the model wrote one bad reply.
"""

import json
import re
from dataclasses import dataclass

from resolver.agentic import ModelError, Reply, Request
from resolver.models.recording import NoAnswer
from resolver.models.settings import Settings

TRIES = 3  # For a time-out, a lost connection or a server error.
RATE_LIMIT_WAITS = (1, 2, 4, 8, 16, 32)  # Together they outlast a per-minute limit.
LONGEST_WAIT = 120
UNREACHABLE, TIMED_OUT = 0, 1  # In place of a status, when no reply came.

TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long", re.I)
BAD_REPLY = re.compile(
    r"tool_use_failed|json_validate_failed|output_parse_failed|MALFORMED_FUNCTION_CALL"
    r"|(error parsing|failed to parse) tool call|failed to parse input at pos",
    re.I,
)
FILTERED = re.compile(
    r"content_filter|content_policy|flagged_input|was flagged|content exists risk", re.I
)
NO_CREDIT = re.compile(r"insufficient_quota")
RATE_LIMIT = re.compile(r"rate.?limit", re.I)
FORMAT = re.compile(r"response.?format|json.?schema|(text|output_config)\.format", re.I)


@dataclass
class Failure(Exception):
    """A request that gave no reply, in the same form for every API."""

    status: int
    body: object = ""
    retry_after: str = ""

    @classmethod
    def inside(cls, error: object) -> "Failure":
        """A failure that came with status 200. Its real status may be in the body."""
        code = str(error.get("code")) if isinstance(error, dict) else ""
        if re.fullmatch(r"[45][0-9][0-9]", code):
            return cls(int(code), error)
        return cls(429 if RATE_LIMIT.search(str(error)) else 502, error)

    def says(self, words: re.Pattern[str] | str) -> bool:
        return re.search(words, str(self.body)) is not None

    def models_own(self, request: Request) -> NoAnswer | None:
        """The error to score against the model, unless the endpoint is at fault."""
        if self.status in (401, 429):
            return None
        if self.says(BAD_REPLY):  # The model did run, but no count comes with an error.
            return NoAnswer(
                "The model wrote a call or an answer that the endpoint could not read.",
                spent=Reply(tokens_in=request.tokens()),
            )
        if self.says(FILTERED):
            return NoAnswer(
                "A content filter refused the request, so a person must take this "
                "ticket."
            )
        if (self.status == 413 or self.says(TOO_LONG)) and not self.says(RATE_LIMIT):
            return NoAnswer(
                "The conversation does not fit in the model's context. Send less, or "
                "give the server a larger context."
            )
        return None

    def wait(self, tries: int) -> float | None:
        """Seconds to wait after this many tries, or None to give up."""
        waits: tuple[float, ...] = ()
        if self.status == 429 and not self.says(NO_CREDIT):
            waits = RATE_LIMIT_WAITS
        elif self.status in (UNREACHABLE, TIMED_OUT, 408, 409) or self.status >= 500:
            waits = (0.5,) * (TRIES - 1)
        is_seconds = re.fullmatch(r"[0-9]+(\.[0-9]+)?", self.retry_after)
        asked = float(self.retry_after) if is_seconds else 0
        if tries > len(waits) or asked > LONGEST_WAIT:
            return None
        return max(waits[tries - 1], asked)

    def explain(self, settings: Settings) -> ModelError:
        if self.status == TIMED_OUT:
            return ModelError(
                f"The endpoint timed out {TRIES} times. For a slow model, raise "
                f"RESOLVER_TIMEOUT, which is now {settings.timeout:g} seconds."
            )
        if self.status == UNREACHABLE:
            return ModelError(
                "Cannot reach the endpoint. Start the server, or mend OPENAI_BASE_URL."
            )
        if self.status in (401, 403):  # Never quoted: it may show part of the key.
            return ModelError(
                f"The endpoint refused the key ({self.status}). Check OPENAI_API_KEY."
            )
        return ModelError(
            f"The endpoint answered {self.status}. {self.advice()} "
            f"It said: {quote(self.body, settings.key)}"
        )

    def advice(self) -> str:
        if self.says("v1/responses"):
            advice = "This model needs another API. Set RESOLVER_API=responses"
            if self.says("reasoning_effort to .{0,2}none"):
                advice += ", or turn its thinking off: RESOLVER_REASONING_EFFORT=none"
            return f"{advice}."
        if self.status == 404:
            return "Check RESOLVER_MODEL, RESOLVER_API and OPENAI_BASE_URL."
        if self.status in (402, 413, 429):
            return "You met a rate limit or a quota. Wait, or check your account."
        if self.status >= 500:
            return "The server failed. Read its log, or try again later."
        if self.says("temperature"):
            return "Leave RESOLVER_TEMPERATURE empty for this model."
        return "Find what it supports with: python -m resolver endpoint"


def quote(said: object, key: str) -> str:
    """The start of what the endpoint said. It goes in a trace, so without the key."""
    match said:
        case [inner] | {"error": inner} | {"message": inner}:
            return quote(inner, key)
    text = said if isinstance(said, str) else json.dumps(said)
    return (text.replace(key, "[key]") if key else text)[:200]
