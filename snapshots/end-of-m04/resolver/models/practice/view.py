"""Sorts a request into what the model can see: ticket, records and earlier calls."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from resolver.agentic import Message, ModelError, Request, ToolCall

Record = dict[str, Any]
Wants = Literal["route", "findings", "proposal"]
DEEPEST = 12  # No record lies further down than this.

# A record is known by its keys, and by the types of their values.
SHAPES: dict[str, dict[str, type]] = {
    "order": {"order_id": str, "status": str, "total_cents": int},
    "payments": {"order_id": str, "paid_cents": int, "refunded_cents": int},
    "shipment": {"order_id": str, "promised_on": str},
    "passage": {"title": str, "text": str},
    "note": {"text": str, "source": str},
    "lookup": {"looked_up": str, "found": object},
    "listed": {"order_id": str},
}


@dataclass(frozen=True)
class Exchange:
    """One earlier call, and what came back."""

    call: ToolCall
    value: Any
    error: str

    def arguments(self) -> Record:
        arguments = parse(self.call.arguments)
        return arguments if isinstance(arguments, dict) else {}


@dataclass(frozen=True)
class View:
    ticket: str
    customer_id: str
    today: date | None
    wants: Wants
    tools: tuple[Record, ...]
    exchanges: tuple[Exchange, ...]
    values: tuple[Any, ...]  # All that came with the ticket or from a tool.
    turn: int  # How many of its own messages it can see.

    def records(self, kind: str) -> list[Record]:
        return records_in(list(self.values), kind)

    def record(self, kind: str, order_id: str | None) -> Record | None:
        """The newest record of this kind for one order."""
        found = [each for each in self.records(kind) if each["order_id"] == order_id]
        return found[-1] if found else None

    def days_since(self, day: object) -> int | None:
        then = as_date(day)
        return (self.today - then).days if self.today and then else None


def read_view(request: Request) -> View:
    exchanges = pair_up(request.messages)
    first = next((m.content for m in request.messages if m.role == "user"), "")
    brief = parse(first)
    if not (isinstance(brief, dict) and isinstance(brief.get("ticket"), str)):
        brief = {"ticket": first}
    system = " ".join(m.content for m in request.messages if m.role == "system")
    today = re.search(r"Today is (\d{4}-\d\d-\d\d)", system)
    return View(
        ticket=brief["ticket"],
        customer_id=str(brief.get("customer_id", "")),
        today=as_date(today[1]) if today else None,
        wants=wanted(request.answer_schema or {}),
        tools=request.tools,
        exchanges=exchanges,
        values=(
            brief.get("records"),
            brief.get("passages"),
            *(each.value for each in exchanges),
        ),
        turn=sum(message.role == "assistant" for message in request.messages),
    )


def wanted(schema: Record) -> Wants:
    properties = schema.get("properties", {})
    if "route" in properties:
        return "route"
    return "findings" if "records" in properties else "proposal"


def pair_up(messages: tuple[Message, ...]) -> tuple[Exchange, ...]:
    """Match each result with its call. A real endpoint is just as strict."""
    exchanges: list[Exchange] = []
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
        exchanges.append(read_result(call, message.content))
    if waiting:
        raise ModelError(f"The call to {waiting[0].name} has no result after it.")
    return tuple(exchanges)


def read_result(call: ToolCall, content: str) -> Exchange:
    result = parse(content)
    if not isinstance(result, dict) or "ok" not in result:
        return Exchange(call, result, "")
    if result["ok"]:
        return Exchange(call, result.get("result"), "")
    return Exchange(call, None, str(result.get("error") or "It failed."))


def parse(text: str) -> Any:
    """The JSON value in the text or, if there is none, the text itself."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def as_date(day: object) -> date | None:
    try:
        return date.fromisoformat(str(day))
    except ValueError:
        return None


def parts_of(value: object, depth: int = 0) -> Iterator[object]:
    """The value, and everything inside it."""
    yield value
    inside = list(value.values()) if isinstance(value, dict) else value
    if isinstance(inside, list) and depth < DEEPEST:
        for part in inside:
            yield from parts_of(part, depth + 1)


def fits(record: object, shape: dict[str, type]) -> bool:
    return isinstance(record, dict) and all(
        key in record and isinstance(record[key], kind) for key, kind in shape.items()
    )


def records_in(value: object, kind: str) -> list[Record]:
    found = (part for part in parts_of(value) if isinstance(part, dict))
    return [record for record in found if fits(record, SHAPES[kind])]
