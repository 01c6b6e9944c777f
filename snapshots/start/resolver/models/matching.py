"""Finds the recorded reply to a request, even after the prompts were reworded.

Instructions and tool descriptions may change. The ticket, the calls so far and their
results may not. If two different replies fit, neither is given.
"""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from pydantic import BaseModel

from resolver.agentic import Reply, Request
from resolver.agentic.results import compact


class Exchange(BaseModel):
    trial: int
    request: str  # Its fingerprint.
    situation: str = ""  # Empty in a recording from release 1.
    last_message: str
    reply: Reply | None = None
    error: str = ""
    spent: Reply | None = None  # With an error: the tokens that it cost.

    def said(self) -> str:
        return fingerprint(Request(((self.reply or Reply()).as_message(),)))


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def fingerprint(request: Request) -> str:
    """Stands for all that the model is sent, but for call IDs, which are random."""
    messages = [
        [m.role, m.content, [[call.name, call.arguments] for call in m.calls]]
        for m in request.messages
    ]
    return digest([messages, request.tools, request.answer_schema])


def situation(request: Request) -> str:
    """Stands for the conversation and the kind of answer, without their wording."""
    said = Request(tuple(m for m in request.messages if m.role != "system"))
    schema = request.answer_schema or {}
    kind = schema.get("title") or list(schema.get("properties", []))
    return digest([fingerprint(said), kind, bool(request.tools)])


class Index:
    """The exchanges of one trial."""

    def __init__(self) -> None:
        self.exact: dict[str, Exchange] = {}
        self.situations: dict[str, list[Exchange]] = defaultdict(list)
        # With no situation, only its place in the file ties a step to its ticket.
        self.runs: dict[str, list[list[Exchange]]] = defaultdict(list)
        self.run: list[Exchange] = []

    def add(self, saved: Exchange) -> None:
        if self.exact.setdefault(saved.request, saved) is not saved:
            return
        if saved.situation:
            self.situations[saved.situation].append(saved)
            return
        # Such a recording holds no later try, so none may be asked of it.
        saved.reply = saved.reply and replace(saved.reply, retried=True)
        saved.spent = saved.spent and replace(saved.spent, retried=True)
        if not saved.last_message.startswith('{"ok":'):  # It is no tool's result.
            self.run = []
            self.runs[saved.last_message].append(self.run)
        self.run.append(saved)

    def find(self, request: Request) -> Exchange | None:
        if saved := self.exact.get(fingerprint(request)):
            return saved
        found = self.situations.get(situation(request)) or self.by_place(request)
        return found[-1] if len({each.said() for each in found}) == 1 else None

    def by_place(self, request: Request) -> list[Exchange]:
        """The next step of each run that began and went on as this one has."""
        first, *rest = [m for m in request.messages if m.role != "system"]
        runs = self.runs.get(first.content, [])
        with suppress(ValueError, AttributeError):  # A field may have been added since.
            shorter = compact(dict(list(json.loads(first.content).items())[:-1]))
            runs = runs or self.runs.get(shorter, [])
        steps: list[tuple[str, str]] = []  # Each reply, and the last result of it.
        for message in rest:
            if message.role == "assistant":
                steps.append((fingerprint(Request((message,))), ""))
            elif steps and message.role == "tool":
                steps[-1] = (steps[-1][0], message.content)
            else:
                return []
        return [
            run[len(steps)]
            for run in runs
            if [(a.said(), b.last_message) for a, b in pairwise(run)][: len(steps)]
            == steps
            and all(fits(saved.reply or Reply(), request) for saved in run)
        ]


def fits(reply: Reply, request: Request) -> bool:
    """False if the reply has a tool or a field that only another design knows."""
    tools = {tool["function"]["name"] for tool in request.tools}
    schema = request.answer_schema or {}
    fields = set(schema.get("properties", {}))
    if schema.get("title") == "Claim":  # Such a design can read a proposal too.
        fields |= {"action", "amount_cents", "message"}
    with suppress(ValueError, AttributeError):
        if fields and json.loads(reply.text).keys() - fields:
            return False
    return all(call.name in tools for call in reply.calls)
