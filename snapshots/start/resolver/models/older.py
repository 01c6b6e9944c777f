"""Restates a request as earlier releases sent it, so that their recordings replay.

Only the changes listed here are undone, and only where they match exactly. After an
edit of your own there is still no recording, because a replay never guesses.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from resolver.agentic import Message, Request
from resolver.agentic.results import compact


@dataclass(frozen=True)
class Change:
    """How the requests of one release differ from those of the release before."""

    reworded: dict[str, str] = field(default_factory=dict)  # New words to old words.
    new_keys: tuple[str, ...] = ()  # In the JSON of a user message.
    new_fields: tuple[str, ...] = ()  # In the answer's schema.
    new_tools: tuple[str, ...] = ()


PROPOSE_WITH_MESSAGE = """\
Propose one action that follows the shop's policy. Answer with JSON only:
{"action": ..., "order_id": ..., "amount_cents": ..., "reason": ..., "message": ...}
action is refund, return_label, reship, reply or escalate (hand it to a person).
amount_cents is for a refund only. Use null for what does not apply.
message is sent to the customer once the action is done. Be kind and brief, with money \
in dollars. Say only what the records and the policy hold. If they do not answer a \
question, escalate."""

PROPOSE_1_0 = """\
Propose one action that follows the shop's policy. Answer with JSON only:
{"action": ..., "order_id": ..., "amount_cents": ..., "reason": ...}
action is refund, return_label, reship, reply or escalate (hand it to a person).
amount_cents is for a refund only. Use null for what does not apply."""

# The newest comes first. Each is undone on top of those above it.
CHANGES = [
    Change(
        reworded={PROPOSE_WITH_MESSAGE: PROPOSE_1_0},
        new_keys=("passages",),
        new_fields=("message",),
    ),
    Change(new_tools=("recall_notes",)),  # In 1.0, `run` offered it and `eval` did not.
]


def older_forms(request: Request) -> Iterator[Request]:
    for change in CHANGES:
        request = undo(change, request)
        yield request


def undo(change: Change, request: Request) -> Request:
    messages = tuple(undo_in_message(change, each) for each in request.messages)
    tools = [t for t in request.tools if t["function"]["name"] not in change.new_tools]
    schema = request.answer_schema
    if schema and "properties" in schema:
        fields = schema["properties"].items()
        kept = {name: each for name, each in fields if name not in change.new_fields}
        schema = schema | {"properties": kept}
    return Request(messages, tuple(tools), schema)


def undo_in_message(change: Change, message: Message) -> Message:
    text = message.content
    if message.role == "system":
        for new, old in change.reworded.items():
            text = text.replace(new, old)
    elif message.role == "user":
        try:
            brief = json.loads(text)
        except (ValueError, RecursionError):
            return message
        if isinstance(brief, dict) and brief.keys() & change.new_keys:
            text = compact({k: v for k, v in brief.items() if k not in change.new_keys})
    return replace(message, content=text)
