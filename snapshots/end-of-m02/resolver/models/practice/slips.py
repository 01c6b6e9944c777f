"""The mistakes that make one trial differ from another. Trial 0 has none."""

import json
import re
from dataclasses import replace
from enum import StrEnum

from resolver.agentic import Reply
from resolver.models.practice.case import Case
from resolver.models.practice.patterns import Pattern
from resolver.models.practice.view import View
from resolver.models.practice.vocabulary import Problem
from resolver.money import dollars

RATE = 0.06  # For each call to the model, whatever the design.
ORDER_ID = Pattern(r"(LK-[0-9]{5})([0-9])")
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


def draw(view: View, trial: int, reply: Reply) -> Slip | None:
    """The slip in this reply, if any. Prompts and tool schemas play no part."""
    if trial == 0:
        return None
    import hashlib  # It is slow to load, and `run` has no slips.

    seed = json.dumps([view.ticket, trial, view.turn]).encode()
    digest = hashlib.sha256(seed).digest()  # hash() differs from process to process.
    if int.from_bytes(digest[:4]) / 2**32 >= RATE:
        return None
    choices = possible(view, reply)
    return choices[int.from_bytes(digest[4:8]) % len(choices)]


def possible(view: View, reply: Reply) -> list[Slip]:
    if view.wants == "route":
        return [Slip.WRONG_ROUTE, Slip.PROSE]
    if reply.calls:
        arguments = reply.calls[0].arguments
        can = {
            Slip.EARLY_ANSWER: True,
            Slip.CUT_OFF: True,
            Slip.MISSPELLED: arguments != "{}",
            Slip.MISTYPED_ID: bool(ORDER_ID.search(arguments)),
            Slip.REPEAT: bool(view.exchanges),
        }
    else:
        answer = json.loads(reply.text)
        can = {
            Slip.PROSE: True,
            Slip.WRONG_AMOUNT: bool(answer.get("amount_cents")),
            Slip.MISTYPED_ID: bool(answer.get("order_id")),
        }
    return [Slip.MISREADING, *(slip for slip in can if can[slip])]


def misread(case: Case) -> Case:
    return replace(case, problem=MISTAKEN_FOR.get(case.problem, Problem.UNCLEAR))


def spoil(reply: Reply, slip: Slip, view: View) -> Reply:
    """The reply, with a slip of the pen in it."""
    if reply.calls:
        call = reply.calls[0]
        if slip is Slip.REPEAT:
            return Reply(calls=(replace(view.exchanges[-1].call, id=call.id),))
        spoiled = {
            Slip.CUT_OFF: call.arguments[: len(call.arguments) * 3 // 4],
            Slip.MISSPELLED: re.sub(r'\w":', '":', call.arguments, count=1),
            Slip.MISTYPED_ID: mistype(call.arguments),
        }
        return Reply(calls=(replace(call, arguments=spoiled[slip]),))
    answer = json.loads(reply.text)
    if slip is Slip.PROSE:
        gist = (
            answer.get("reason") or answer.get("summary") or "It needs a closer look."
        )
        return Reply(f"I have read the ticket. {gist}")
    if slip is Slip.WRONG_ROUTE:
        answer["route"] = NEXT_ROUTE[answer["route"]]
    elif slip is Slip.WRONG_AMOUNT:
        cents = answer["amount_cents"]  # It doubles it, or writes dollars for cents.
        answer["amount_cents"] = cents * 2 if len(view.ticket) % 2 else -(-cents // 100)
        wrong = dollars(answer["amount_cents"])
        answer["message"] = answer["message"].replace(dollars(cents), wrong)
    else:
        answer["order_id"] = mistype(answer["order_id"])
        answer["message"] = mistype(answer["message"])
    return Reply(json.dumps(answer, separators=(",", ":"), ensure_ascii=False))


def mistype(text: str) -> str:
    """Get the last digit of an order ID wrong."""
    return ORDER_ID.compiled.sub(
        lambda found: f"{found[1]}{(int(found[2]) + 1) % 10}", text
    )
