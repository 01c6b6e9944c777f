"""Turns what a model said, through any API, into a Reply or a named failure."""

import json
import re
from dataclasses import dataclass, replace

from resolver.agentic import Message, Reply, Request, ToolCall
from resolver.models.recording import NoAnswer
from resolver.models.wire.history import new_id

# Some chat templates write the opening tag themselves, so the reply has only the end.
THINKING = re.compile(r"\A.*?</think>|\A\s*<think>.*", re.DOTALL)
CODE_FENCE = re.compile(r"\A```(?:json)?(.*)```\Z", re.DOTALL | re.IGNORECASE)
OBJECT_START = re.compile(r'(?P<inner>(?:"\s*:|\[|\},)\s*)?\{(?=\s*["}])')


@dataclass(frozen=True)
class Raw:
    """A reply as it came. A token count is 0 if the endpoint gave none."""

    text: str
    calls: tuple[ToolCall, ...]
    tokens_in: int
    tokens_out: int
    cut_off: bool = False
    refusal: str = ""


def make_reply(raw: Raw, request: Request, limit: int = 0) -> Reply:
    text = THINKING.sub("", raw.text).strip()
    if request.answer_schema and not raw.calls:
        text = find_json(raw.text, text)
    calls = mend_calls(raw.calls, request)
    # With no count from the endpoint we estimate, or the budget would never run out.
    estimate = Message("assistant", raw.text, calls).tokens()
    tokens_out = raw.tokens_out or (limit if raw.cut_off else 0) or estimate
    spent = Reply(text, (), raw.tokens_in or request.tokens(), tokens_out, raw.cut_off)
    if raw.refusal:
        why = f"The model refused, so a person must take this ticket. {raw.refusal}"
    # A call that was cut off goes on. The registry refuses it, and tells the model.
    elif raw.cut_off and not calls and text:
        why = (
            "The reply was cut off. Raise RESOLVER_MAX_TOKENS, unless the model is "
            f"only repeating itself. It began: {text[:200]}"
        )
    elif raw.cut_off and not calls:
        why = (
            f"The reply was cut off: the model spent {tokens_out} tokens on thinking. "
            "Raise RESOLVER_MAX_TOKENS, or lower RESOLVER_REASONING_EFFORT."
        )
    elif not text and not calls:
        why = "The reply was empty. Check with: python -m resolver endpoint"
    else:
        return replace(spent, calls=calls)
    raise NoAnswer(why, spent=spent)


def mend_calls(calls: tuple[ToolCall, ...], request: Request) -> tuple[ToolCall, ...]:
    """Give each call an ID. No arguments at all are right for a tool that has none."""
    functions = [tool["function"] for tool in request.tools]
    bare = {f["name"] for f in functions if not f["parameters"].get("properties")}
    used = {call.id for message in request.messages for call in message.calls}
    used |= {call.id for call in calls}
    mended = []
    for call in calls:
        empty = call.name in bare and call.arguments.strip() in ("", "null")
        arguments = "{}" if empty else call.arguments
        mended.append(ToolCall(call.name, arguments, call.id or new_id(used)))
        used.add(mended[-1].id)
    return tuple(mended)


def find_json(whole: str, said: str) -> str:
    """The JSON answer in a reply. `said` is the reply without its thinking.

    An object in the middle of a sentence is never taken: the model may be quoting a
    planted note, to say that it will not obey.
    """
    if said:
        # The whole reply goes first, because the answer may itself hold </think>.
        for _, found, after in objects_in(whole):
            if after.strip() in ("", ".", "```"):
                return found
    match objects_in(said):
        case [(before, found, _)] if re.search(r"(?i)(\A|```(json)?\s*)\Z", before):
            return found
    return CODE_FENCE.sub(r"\1", said).strip()


def objects_in(text: str) -> list[tuple[str, str, str]]:
    """Each whole JSON object that is not inside another, with the text around it."""
    found, end = [], 0
    for match in OBJECT_START.finditer(text):
        start = match.end() - 1
        if start >= end and not match["inner"]:
            try:
                end = json.JSONDecoder().raw_decode(text, start)[1]
            except (ValueError, RecursionError):
                continue
            found.append((text[:start], text[start:end], text[end:]))
    return found
