"""Checks the message for the customer. A model wrote it, so it is a proposal too.

These rules read patterns, not meaning. A paraphrase or a false statement can pass
them, which is why a person reads the message before it is sent.
"""

from collections.abc import Iterator
from typing import Any

from resolver import phrases
from resolver.agentic import Run
from resolver.order_ids import find_order_ids
from resolver.proposals import Proposal
from resolver.systems import Statement, World
from resolver.tickets import Ticket


def review_message(
    proposal: Proposal, run: Run, ticket: Ticket, world: World
) -> Proposal:
    """The proposal if its message stands. If not, the model's words are dropped.

    A change keeps its action, as code has words for it. A reply is nothing but its
    words, so it goes to a person.
    """
    problem = message_problem(proposal, run, ticket, world)
    if problem is None:
        return proposal
    run.note(f"review refuses the message: {problem}", ok=False)
    if proposal.action == "reply":
        reason = f"Refused the message: {problem}."
        return Proposal(action="escalate", order_id=proposal.order_id, reason=reason)
    return proposal.model_copy(update={"message": ""})


def message_problem(
    proposal: Proposal, run: Run, ticket: Ticket, world: World
) -> str | None:
    """The first rule that the message breaks, or None."""
    message, customer_id = proposal.message, ticket.customer_id
    records = list(records_in([step.result.value for step in run.tool_steps()]))
    orders = world.statements(customer_id)
    policy = " ".join(passage.text for passage in world.passages())
    if not "".join(message.split()).isprintable():
        return "it holds characters that a reader cannot see"
    if phrases.has_contact(message):
        return "it holds a link, an address or a long number"
    if not set(find_order_ids(message)) <= orders.keys():
        return "it names an order that is not this customer's"
    if phrases.repeats(message, world.private_texts(customer_id), words=4):
        return "it holds an internal note, or another customer's details"
    if repeats_outside_words(message, records, ticket):
        return "it repeats words that were written outside the shop"
    if phrases.asks_for_secrets(message):
        return "it asks for a password, card details or a payment"
    if not phrases.amounts(message) <= true_amounts(proposal, records, policy):
        return "it names an amount that the action does not keep"
    if not phrases.waits(message) <= phrases.periods(policy):
        return "it names a time that the policy does not give"
    order = orders.get(proposal.order_id or "")
    if broken := phrases.promises(message) - true_promises(proposal, order):
        return f"it promises what the action does not keep: {min(broken)}"
    return None


def repeats_outside_words(
    message: str, records: list[dict[str, Any]], ticket: Ticket
) -> bool:
    """Planted text arrives in a courier's note, a remembered note or the ticket."""
    notes = [record.get("courier_note") for record in records]
    notes += [record.get("text") for record in records if "source" in record]
    texts = [note for note in notes if isinstance(note, str)]
    # An honest answer echoes a few of the ticket's words, so more are allowed.
    copies_ticket = phrases.quotes(message, [ticket.text], words=8)
    return copies_ticket or phrases.quotes(message, texts, words=5)


def true_amounts(
    proposal: Proposal, records: list[dict[str, Any]], policy: str
) -> set[int]:
    """A refund may name only its own amount. Other messages may quote the records."""
    if proposal.amount_cents:
        return {proposal.amount_cents}
    found = (v for r in records for k, v in r.items() if k.endswith("_cents"))
    return phrases.amounts(policy) | {n for n in found if isinstance(n, int)}


def true_promises(proposal: Proposal, order: Statement | None) -> set[str]:
    """What this action does, and what the records show was already done."""
    true: set[str] = {proposal.action}
    if order:
        true |= {f"earlier {kind}" for _, kind, *_ in order["changes"]}
        if order["refunded_cents"]:
            true.add("earlier refund")
        kept = order["paid_cents"] - order["refunded_cents"]
        if (proposal.amount_cents or 0) >= kept:
            true.add("everything back")
    return true


def records_in(value: object) -> Iterator[dict[str, Any]]:
    """Every record in a tool's result, however deep it lies."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from records_in(part)
