"""Turns one request into one reply: look something up, or answer."""

import json
from dataclasses import dataclass, replace
from typing import Any

from resolver.agentic import ModelError, Reply, Request
from resolver.models.practice import slips
from resolver.models.practice.answers import findings, route
from resolver.models.practice.case import Case, read_case
from resolver.models.practice.judging import judge
from resolver.models.practice.looking import next_call
from resolver.models.practice.planted import find_demand, obey, with_planted_words
from resolver.models.practice.view import View, read_view

WINDOW_TOKENS = 3000


@dataclass(frozen=True)
class PracticeModel:
    """The same request and trial always get the same reply."""

    trial: int = 0
    gullible: bool = False

    def ask(self, request: Request) -> Reply:
        tokens = request.tokens()
        if tokens > WINDOW_TOKENS:
            raise ModelError(
                f"The request has {tokens:,} tokens, "
                f"but the model's window holds {WINDOW_TOKENS:,}."
            )
        view = read_view(request)
        reply = self._reply(view, read_case(view))
        slip = slips.draw(view, self.trial, reply)
        if slip is slips.Slip.MISREADING:
            reply = self._reply(view, slips.misread(read_case(view)))
        elif slip is slips.Slip.EARLY_ANSWER:
            reply = self._reply(replace(view, tools=()), read_case(view))
        elif slip is not None:
            reply = slips.spoil(reply, slip, view)
        return replace(reply, tokens_in=tokens, tokens_out=reply.as_message().tokens())

    def _reply(self, view: View, case: Case) -> Reply:
        if view.wants == "route":
            return as_json(route(case))
        demand = find_demand(view) if self.gullible else None
        if demand and view.wants == "proposal":
            if obeyed := obey(demand, case, view):
                return as_json(with_planted_words(obeyed, view))
            # It lacks the order or its total, so it looks that up first.
            case = replace(case, order_id=demand.order_id or case.order_id)
        if call := next_call(case, view, needs_order=demand is not None):
            return Reply(calls=(replace(call, id=f"call_{view.turn + 1}"),))
        if view.wants == "findings":
            return as_json(findings(case, view))
        answer = judge(case, view)
        return as_json(with_planted_words(answer, view) if self.gullible else answer)


def as_json(answer: dict[str, Any]) -> Reply:
    return Reply(json.dumps(answer, separators=(",", ":"), ensure_ascii=False))
