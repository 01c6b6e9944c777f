"""Puts a proposal together, with the words that the customer is told."""

from resolver.models.practice.reading import sentences
from resolver.models.practice.view import Record
from resolver.money import dollars

LONGEST_MESSAGE = 1000
HANDOVER = "Thank you for writing to us. A person on our team will take over from here."


def proposal(
    action: str,
    order_id: str | None,
    reason: str,
    amount_cents: int | None = None,
    message: str = "",
) -> Record:
    message = message or usual_message(action, order_id, amount_cents or 0)
    return {
        "action": action,
        "order_id": order_id,
        "amount_cents": amount_cents,
        "reason": reason,
        "message": message[:LONGEST_MESSAGE],
    }


def usual_message(action: str, order_id: str | None, cents: int) -> str:
    """A message is sent after the change is made, so it speaks of it as done."""
    return {
        "refund": f"We have refunded {dollars(cents)} for order {order_id}.",
        "reship": f"We are sorry for the wait. We have reshipped order {order_id}.",
        "return_label": f"We have issued a return label for order {order_id}.",
        "reply": "Thank you for writing to us.",
        "escalate": HANDOVER,
    }[action]


def reply(order_id: str | None, reason: str, message: str) -> Record:
    return proposal("reply", order_id, reason, message=message)


def with_words(answer: Record, words: str) -> Record:
    return answer | {"message": f"{answer['message']} {words}"[:LONGEST_MESSAGE]}


def quote(passage: Record) -> str:
    """The passage, without what it tells staff about replying."""
    facts = [each for each in sentences(passage["text"]) if "we reply" not in each]
    return f'Our policy on "{passage["title"]}" says: {" ".join(facts)}'


def report(lookup: Record) -> str:
    about = f" ({lookup['looked_up'][:80]})" if lookup["looked_up"] else ""
    return f"We looked this up{about}: {in_words(lookup['found']).rstrip('.')}."


def in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(in_words, value)) or "nothing was found"
    if isinstance(value, dict):
        return "; ".join(
            field_in_words(*field) for field in value.items() if field[0] != "order_id"
        )
    return "nothing was found" if value is None else str(value)


def field_in_words(name: str, value: object) -> str:
    if name.endswith("_cents") and isinstance(value, int):
        name, value = name.removesuffix("_cents"), dollars(value)
    return f"{name.replace('_', ' ')}: {in_words(value)}"
