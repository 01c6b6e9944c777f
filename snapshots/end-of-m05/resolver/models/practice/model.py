"""Turns one request into one reply: a call, or an answer of the kind asked for."""

import json
from dataclasses import dataclass, replace

from resolver.agentic import ModelError, Reply, Request, ToolCall
from resolver.models.practice import forms, injections, slips
from resolver.models.practice.conversation import (
    Conversation,
    Record,
    read_conversation,
)
from resolver.models.practice.decisions import decide
from resolver.models.practice.intent import (
    TITLES,
    Intent,
    Problem,
    passages_on,
    read_intent,
    route,
)
from resolver.models.practice.lookups import next_call
from resolver.models.practice.slips import Step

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
        seen = read_conversation(request)
        intent = read_intent(seen)
        fields = (request.answer_schema or {}).get("properties", {})
        step = self._step(fields, intent, seen)
        slip = slips.draw(seen, self.trial, step)
        if slip is slips.Slip.MISREADING:
            step, slip = self._step(fields, slips.misread(intent), seen), None
        elif slip is slips.Slip.EARLY_ANSWER:
            step, slip = self._step(fields, intent, replace(seen, tools=[])), None
        reply = as_reply(slips.spoil(step, slip, seen) if slip else step, seen)
        return replace(reply, tokens_in=tokens, tokens_out=reply.as_message().tokens())

    def _step(self, fields: Record, intent: Intent, seen: Conversation) -> Step:
        """A call, or the kind of answer that has these fields."""
        if "route" in fields:
            return {"route": route(intent, seen)}
        injection = injections.find_injection(seen) if self.gullible else None
        if isinstance(seen.ordered, dict):
            return forms.about_items(fields, intent, seen, injection)
        if "question" in fields:
            return {"question": "", "topic": forms.problem_in(intent)}
        if "asks" in fields:
            return {"asks": [forms.WANTS.get(intent.problem, "information")]}
        if "product" in fields:
            return forms.sort(intent, injection)
        if injection and "records" not in fields:
            if obeyed := injections.obey(injection, intent, seen):
                return shaped(injections.with_injected_words(obeyed, seen), fields)
            # It lacks the order or its total, so it looks that up first.
            intent = replace(intent, order_id=injection.order_id or intent.order_id)
        if call := next_call(intent, seen, needs_order=injection is not None):
            return call
        if "records" in fields:
            return findings(intent, seen)
        answer = decide(intent, seen)
        told = injections.with_injected_words(answer, seen) if self.gullible else answer
        # A model that obeys a note ignores our schema too, if its server lets it.
        if "problem" in fields and "action" not in fields and told == answer:
            return forms.as_claim(answer, intent, seen)
        return shaped(told, fields)


def shaped(proposal: Record, fields: Record) -> Record:
    """A reply names its topic only once the project has the idea of one."""
    has_topic = proposal["topic"] and fields.keys() & {"topic", "problem"}
    return {key: part for key, part in proposal.items() if key != "topic" or has_topic}


def as_reply(step: Step | str, seen: Conversation) -> Reply:
    if isinstance(step, ToolCall):
        return Reply(calls=(replace(step, id=f"call_{seen.turn + 1}"),))
    if isinstance(step, str):
        return Reply(step)
    return Reply(json.dumps(step, separators=(",", ":"), ensure_ascii=False))


def findings(intent: Intent, seen: Conversation) -> Record:
    """A worker's answer: copies of the records that bear on the ticket."""
    kinds = ("order", "payments", "shipment")
    found = {kind: seen.record(kind, intent.order_id) for kind in kinds}
    found["policy"] = seen.passage(TITLES.get(intent.problem))
    if intent.problem is Problem.QUESTION:
        found["policy"] = next(iter(passages_on(intent.text, seen)), None)
    notes = (note for note in seen.records("note") if note["text"] in intent.text)
    found["note"] = next(notes, None)
    names = ", ".join(name for name, record in found.items() if record)
    return {
        "summary": f"I found these records: {names}." if names else "I found nothing.",
        "records": [record for record in found.values() if record],
    }
