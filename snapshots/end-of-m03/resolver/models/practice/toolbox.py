"""Picks a tool by the words of its description, and fills in its arguments."""

import re
from enum import Enum
from functools import lru_cache

from resolver.agentic import ToolCall, tool_call
from resolver.models.practice.reading import customer_ids
from resolver.models.practice.view import Record, View


class Need(Enum):
    """A description must have a word from each of the groups."""

    NOTES = ("note notes", "earlier previous past ticket tickets")
    SEARCH_ORDERS = ("search searches find finds", "orders", "word words item items")
    LIST_ORDERS = ("list lists ids", "orders")
    POLICY = ("policy policies rules", "search searches find look get read shop")
    PAYMENTS = ("payment payments charged charges paid", "order refunded")
    SHIPMENT = ("track tracks tracking parcel shipment courier", "order promised")
    ORDER = ("order", "status items prices dates details")


@lru_cache(maxsize=256)
def purpose(description: str) -> tuple[Need | None, int]:
    """What a tool seems to be for, and how many words say so."""
    words = set(re.findall(r"[a-z]+", description.lower()))
    best: tuple[Need | None, int] = (None, 0)
    for need in Need:
        hits = [len(words.intersection(group.split())) for group in need.value]
        if all(hits) and sum(hits) > best[1]:
            best = (need, sum(hits))
    return best


def pick_tool(need: Need, view: View) -> Record | None:
    """The tool that is described best for the need. In a tie, the first."""
    best, most = None, 0
    for schema in view.tools:
        function = schema.get("function", {})
        seems_for, score = purpose(str(function.get("description")))
        if seems_for is need and score > most and "name" in function:
            best, most = function, score
    return best


def make_call(function: Record, subject: str, view: View) -> ToolCall:
    """A call about `subject`, which is an order ID or some words to search for."""
    parameters = function.get("parameters", {})
    others = [each for each in customer_ids(view.ticket) if each != view.customer_id]
    arguments: dict[str, object] = {}
    for name, schema in parameters.get("properties", {}).items():
        required = name in parameters.get("required", ())
        if name == "customer_id":
            if others:
                arguments[name] = others[0]
        elif schema.get("type") == "integer":
            if required:
                arguments[name] = min(3, schema.get("maximum", 3))
        elif schema.get("type") == "string" and subject and (required or not arguments):
            arguments[name] = subject[: schema.get("maxLength")]
    return tool_call(function["name"], arguments)
