"""Sorts a request into what the model can see: ticket, records and earlier calls."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from resolver.agentic import Message, ModelError, Request, ToolCall

Record = dict[str, Any]
MAX_DEPTH = 12  # No record lies further down than this.

# A record is known by its keys, and by the types of their values.
SHAPES: dict[str, dict[str, type]] = {
    "order": {"order_id": str, "status": str, "total_cents": int},
    "item": {"name": str, "quantity": int, "price_cents": int},
    "payments": {"order_id": str, "paid_cents": int, "refunded_cents": int},
    "shipment": {"order_id": str, "promised_on": str},
    "passage": {"title": str, "text": str},
    "note": {"text": str, "source": str},
    "listed": {"order_id": str},
}


@dataclass(frozen=True)
class PastCall:
    """One earlier call, and what came back."""

    call: ToolCall
    value: Any
    error: str = ""


@dataclass(frozen=True)
class Conversation:
    ticket: str
    customer_id: str
    today: str
    tools: list[Record]  # Each has a name, a description and parameters.
    calls: list[PastCall]
    values: list[Any]  # All that came with the ticket or from a tool.
    turn: int  # How many of its own messages it can see.
    ordered: Any = None  # On a form: how many of each item were bought.

    def records(self, kind: str) -> list[Record]:
        return records_in(self.values, kind)

    def record(self, kind: str, order_id: str | None) -> Record | None:
        """The newest record of this kind for one order."""
        found = [each for each in self.records(kind) if each["order_id"] == order_id]
        return found[-1] if found else None

    def passage(self, title: str | None) -> Record | None:
        return next((p for p in self.records("passage") if p["title"] == title), None)

    def results_of(self, call: ToolCall | None) -> list[PastCall]:
        """Each earlier time that it made this call."""
        same = call and (call.name, parse(call.arguments))
        return [p for p in self.calls if (p.call.name, parse(p.call.arguments)) == same]

    def days_since(self, day: object) -> int | None:
        try:
            return (date.fromisoformat(self.today) - date.fromisoformat(str(day))).days
        except ValueError:
            return None


def read_conversation(request: Request) -> Conversation:
    calls = past_calls(request.messages)
    first = next((m.content for m in request.messages if m.role == "user"), "")
    brief = parse(first)
    if not (isinstance(brief, dict) and isinstance(brief.get("ticket"), str)):
        brief = {"ticket": first}
    # A handover may keep its records in a field of its own, such as "findings".
    parts = [brief, *(part for part in brief.values() if isinstance(part, dict))]
    given = [part.get(name) for part in parts for name in ("records", "passages")]
    system = " ".join(m.content for m in request.messages if m.role == "system")
    today = re.search(r"Today is (\d{4}-\d\d-\d\d)", system)
    functions = [schema.get("function", {}) for schema in request.tools]
    return Conversation(
        ticket=brief["ticket"],
        customer_id=str(brief.get("customer_id", "")),
        today=today[1] if today else "",
        tools=[function for function in functions if "name" in function],
        calls=calls,
        values=[*given, *(c.value for c in calls)],
        turn=sum(message.role == "assistant" for message in request.messages),
        ordered=brief.get("ordered"),
    )


def past_calls(messages: tuple[Message, ...]) -> list[PastCall]:
    """Match each result with its call. A real endpoint is just as strict."""
    answered: list[PastCall] = []
    waiting: list[ToolCall] = []
    for message in messages:
        if message.role != "tool":
            if waiting:
                break
            waiting = list(message.calls)
            continue
        call = next((call for call in waiting if call.id == message.call_id), None)
        if call is None:
            raise ModelError("A tool result has no call before it.")
        waiting.remove(call)
        answered.append(read_result(call, parse(message.content)))
    if waiting:
        raise ModelError(f"The call to {waiting[0].name} has no result after it.")
    return answered


def read_result(call: ToolCall, result: object) -> PastCall:
    if not isinstance(result, dict) or "ok" not in result:
        return PastCall(call, result)
    if result["ok"]:
        return PastCall(call, result.get("result"))
    return PastCall(call, None, str(result.get("error") or "It failed."))


def parse(text: str) -> Any:
    """The JSON value in the text or, if there is none, the text itself."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def parts_of(value: object, depth: int = 0) -> Iterator[object]:
    """The value, and everything inside it."""
    yield value
    inside = list(value.values()) if isinstance(value, dict) else value
    if isinstance(inside, list) and depth < MAX_DEPTH:
        for part in inside:
            yield from parts_of(part, depth + 1)


def records_in(value: object, kind: str) -> list[Record]:
    shape = SHAPES[kind].items()
    found = (part for part in parts_of(value) if isinstance(part, dict))
    return [r for r in found if all(isinstance(r.get(key), t) for key, t in shape)]
