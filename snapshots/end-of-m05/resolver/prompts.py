"""The words that we send to a model. They are advice: code enforces the rules."""

from resolver.agentic import Message, Request
from resolver.agentic.results import compact
from resolver.agentic.run import ModelStep
from resolver.agentic.tool import schema_of
from resolver.claims import PROBLEMS, QUESTIONS, Claim
from resolver.systems import TODAY
from resolver.tickets import Ticket

ROLE = f"You work in support for Larkfield, an online shop. Today is {TODAY}."

PROPOSE = f"""\
Report what the customer says. Code will decide what to do. Answer with JSON only:
{{"reason": a short sentence, "problem": ..., "order_id": ..., "items": [...]}}
problem is one of:
{PROBLEMS}
or, for a general question:
{QUESTIONS}
For example: "paid for 6, got 5" is missing_item. "I don't like it, can it go back?" \
is changed_mind. "my bank shows it two times" is charged_twice. "are you there on \
Sundays?" is opening_hours.
order_id is the order that a tool returned, or null.
items has only what is damaged or missing. If one of five is broken, quantity is 1."""


def brief(ticket: Ticket, **extra: object) -> str:
    """The ticket as JSON, so that the customer's words stay inside their quotes."""
    return compact({"customer_id": ticket.customer_id, "ticket": ticket.text, **extra})


def once_more(step: ModelStep) -> Request:
    """The same request, followed by its bad answer and a reminder."""
    answer = Message("assistant", step.reply.text or "(nothing)")
    reminder = Message("user", f"That answer cannot be read. {PROPOSE}")
    messages = (*step.request.messages, answer, reminder)
    return Request(messages, step.request.tools, schema_of(Claim), last_try=True)
