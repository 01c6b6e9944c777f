"""A model that follows a script, so that a test can make it do anything."""

import json
from collections.abc import Iterable
from dataclasses import replace

from .messages import ModelError, Reply, Request, ToolCall


def tool_call(name: str, arguments: object) -> ToolCall:
    """A call with these arguments. For broken JSON, make a ToolCall yourself."""
    return ToolCall(name, json.dumps(arguments))


class FakeModel:
    """Gives its replies in order, and keeps the requests that it was sent."""

    def __init__(self, script: Iterable[str | ToolCall | Reply]) -> None:
        self.requests: list[Request] = []
        self._script = iter(script)

    def ask(self, request: Request) -> Reply:
        self.requests.append(request)
        match next(self._script, None):
            case str(text):
                reply = Reply(text)
            case ToolCall() as call:
                reply = Reply(calls=(call,))
            case Reply() as written_out:
                reply = written_out
            case _:
                raise ModelError("The fake model has reached the end of its script.")
        return replace(
            reply,
            tokens_in=reply.tokens_in or request.tokens(),
            tokens_out=reply.tokens_out or reply.as_message().tokens(),
        )
