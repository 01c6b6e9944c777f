"""Says whose fault a failed request is, whether to try again, and how to fix it."""

import re
import sys
from time import sleep

from pydantic_ai.exceptions import ModelConnectionError

from resolver.agentic import ModelError, Reply, Request
from resolver.models.recording import NoAnswer

RATE_LIMIT_WAITS = (1, 2, 4, 8, 16, 32)  # Together they outlast a per-minute limit.
MAX_WAIT = 120
BAD_REPLY = r"(use|validate|parse)_failed|malformed_func|pars\w+ (tool call|input at)"
FILTERED = r"content_filter|content_policy|flagged_input|was flagged|exists risk"
TOO_LONG = r"context[ _](length|size|window)|prompt is too long|status_code: 413"
# The first pattern that is found in the error gives the advice.
ADVICE = {
    "^request timed out": "The endpoint timed out. Raise RESOLVER_TIMEOUT.",
    "^connection": "Cannot reach the endpoint. Start it, or fix OPENAI_BASE_URL.",
    "effort to": "Set RESOLVER_API=responses, or RESOLVER_REASONING_EFFORT=none.",
    "v1/responses": "This model needs RESOLVER_API=responses.",
    "code: (402|413|429)": "You met a rate limit or a quota. Check your account.",
    "code: 5": "The server failed. Read its log, or try again later.",
    "temperature": "Leave RESOLVER_TEMPERATURE empty for this model.",
    "": "Check RESOLVER_MODEL, RESOLVER_API and OPENAI_BASE_URL (usually .../v1).",
}


def wait_or_raise(error: Exception, request: Request, tries: int) -> None:
    """Return when it is time to try again. The status alone does not tell the fault."""
    status, said = getattr(error, "status_code", 0), str(error).lower()
    if status != 401 and not re.search("code: 429|rate.?limit", said):
        if re.search(BAD_REPLY, said):  # The model did run, but an error has no count.
            spent = Reply(tokens_in=request.tokens())
            raise NoAnswer("The endpoint could not read the reply.", spent=spent)
        if re.search(FILTERED, said):
            why = "A content filter refused. A person must take over."
            raise NoAnswer(why, spent=Reply())  # It counts as a reply, at no cost.
        if re.search(TOO_LONG, said):
            raise NoAnswer("The conversation does not fit in the model's context.")
    if status in (401, 403):  # Never quoted: it may show part of the key.
        raise ModelError(
            f"The endpoint refused the key ({status}). Check OPENAI_API_KEY. Set it "
            "beside OPENAI_BASE_URL: both in .env, or both in your shell."
        )
    waits: tuple[float, ...] = ()
    if status == 429 and "insufficient_quota" not in said:
        waits = RATE_LIMIT_WAITS
    elif status >= 500 or status == 408 or isinstance(error, ModelConnectionError):
        waits = (0.5, 0.5)
    asked = getattr(error, "retry_after", None) or 0
    if tries > len(waits) or asked > MAX_WAIT:
        advice = next(ADVICE[words] for words in ADVICE if re.search(words, said))
        raise ModelError(f"{advice} The error was: {error!s:.300}")
    if (seconds := max(waits[tries - 1], asked)) >= 4:
        print(f"The endpoint is busy. Waiting {seconds:g} s.", file=sys.stderr)
    sleep(seconds)
