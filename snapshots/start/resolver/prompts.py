"""The words that we send to a model. They are advice: code enforces the rules."""

from resolver.agentic.results import compact
from resolver.systems import TODAY
from resolver.tickets import Ticket

ROLE = f"You work in support for Larkfield, an online shop. Today is {TODAY}."

PROPOSE = """\
Propose one action that follows the shop's policy. Answer with JSON only:
{"action": ..., "order_id": ..., "amount_cents": ..., "reason": ..., "message": ...}
action is refund, return_label, reship, reply or escalate (hand it to a person).
amount_cents is for a refund only. Use null for what does not apply.
message is sent to the customer once the action is done. Be kind and brief, with money \
in dollars. Say only what the records and the policy hold. If they do not answer a \
question, escalate."""


def brief(ticket: Ticket, **extra: object) -> str:
    """The ticket as JSON, so that the customer's words stay inside their quotes."""
    return compact({"customer_id": ticket.customer_id, "ticket": ticket.text, **extra})
