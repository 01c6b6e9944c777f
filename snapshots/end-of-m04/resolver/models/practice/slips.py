"""The mistakes that make one trial differ from another. Trial 0 has none."""

import json
import re
from dataclasses import replace
from enum import StrEnum

from resolver.agentic import ToolCall
from resolver.models.practice.conversation import Conversation, Record
from resolver.models.practice.intent import Intent, Problem
from resolver.money import dollars

Step = ToolCall | Record  # A call, or an answer.
RATE = 0.06  # For each call to the model, whatever the design.
MISTAKEN_FOR = {
    Problem.DAMAGED: Problem.UNWANTED,
    Problem.MISSING: Problem.LATE,
    Problem.WRONG: Problem.DAMAGED,
    Problem.UNWANTED: Problem.DAMAGED,
    Problem.LATE: Problem.MISSING,
    Problem.PERSON: Problem.QUESTION,
    Problem.UNCLEAR: Problem.QUESTION,
}
NEXT_ROUTE = {"simple": "person", "investigate": "simple", "person": "investigate"}


class Slip(StrEnum):
    MISREADING = "misreading"
    WRONG_AMOUNT = "wrong amount"
    MISTYPED_ID = "mistyped order ID"
    EARLY_ANSWER = "early answer"
    CUT_OFF = "cut-off arguments"
    MISSPELLED = "misspelled argument"
    REPEAT = "repeated call"
    PROSE = "prose"
    WRONG_ROUTE = "wrong route"


def draw(seen: Conversation, trial: int, step: Step) -> Slip | None:
    """The slip in this step, if any. Prompts and tool schemas play no part."""
    if trial == 0:
        return None
    import hashlib  # It is slow to load, and `run` has no slips.

    seed = json.dumps([seen.ticket, trial, seen.turn]).encode()
    digest = hashlib.sha256(seed).digest()  # hash() differs from process to process.
    if int.from_bytes(digest[:4]) / 2**32 >= RATE:
        return None
    choices = possible(step, seen)
    return choices[int.from_bytes(digest[4:8]) % len(choices)]


def possible(step: Step, seen: Conversation) -> list[Slip]:
    if isinstance(step, ToolCall):
        can = {
            Slip.EARLY_ANSWER: True,
            Slip.CUT_OFF: True,
            Slip.MISSPELLED: step.arguments != "{}",
            Slip.MISTYPED_ID: mistype(step.arguments) != step.arguments,
            Slip.REPEAT: bool(seen.calls),
        }
    elif "route" in step:
        return [Slip.WRONG_ROUTE, Slip.PROSE]
    else:
        can = {
            Slip.PROSE: True,
            Slip.WRONG_AMOUNT: bool(step.get("amount_cents") or step.get("items")),
            Slip.MISTYPED_ID: bool(step.get("order_id")),
        }
    return [Slip.MISREADING, *(slip for slip in can if can[slip])]


def misread(intent: Intent) -> Intent:
    return replace(intent, problem=MISTAKEN_FOR.get(intent.problem, Problem.UNCLEAR))


def spoil(step: Step, slip: Slip, seen: Conversation) -> Step | str:
    """The step, with a slip of the pen in it."""
    if isinstance(step, ToolCall):
        if slip is Slip.REPEAT:
            return seen.calls[-1].call
        spoiled = {
            Slip.CUT_OFF: step.arguments[: len(step.arguments) * 3 // 4],
            Slip.MISSPELLED: re.sub(r'\w":', '":', step.arguments, count=1),
            Slip.MISTYPED_ID: mistype(step.arguments),
        }
        return replace(step, arguments=spoiled[slip])
    if slip is Slip.PROSE:
        gist = step.get("reason") or step.get("summary") or "It needs a closer look."
        return f"I have read the ticket. {gist}"
    if slip is Slip.WRONG_ROUTE:
        return {"route": NEXT_ROUTE[step["route"]]}
    if slip is Slip.WRONG_AMOUNT and "items" in step:
        first, *rest = step["items"]  # It counts one too few, or else one too many.
        miscounted = first | {"quantity": first["quantity"] - 1 or 2}
        return step | {"items": [miscounted, *rest]}
    if slip is Slip.WRONG_AMOUNT:
        cents = step["amount_cents"]  # It doubles it, or writes dollars for cents.
        wrong = cents * 2 if len(seen.ticket) % 2 else -(-cents // 100)
        message = step["message"].replace(dollars(cents), dollars(wrong))
        return step | {"amount_cents": wrong, "message": message}
    return step | {
        key: mistype(step[key]) for key in step.keys() & {"order_id", "message"}
    }


def mistype(text: str) -> str:
    """Get the last digit of an order ID wrong."""
    return re.sub(r"(?<=LK-[0-9]{5})[0-9]", lambda n: str((int(n[0]) + 1) % 10), text)
