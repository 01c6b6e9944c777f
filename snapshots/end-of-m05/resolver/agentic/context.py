"""Chooses what the model sees when the whole transcript is too long to send."""

from .messages import Message


def exchanges(messages: list[Message]) -> list[list[Message]]:
    """Group the messages so that each call stays with its results.

    The first group is the opening: the instructions and the task. Each later group
    is one assistant message and the tool messages that answer it.
    """
    groups: list[list[Message]] = [[]]
    for message in messages:
        if message.role == "assistant":
            groups.append([])
        groups[-1].append(message)
    return groups


def size(messages: list[Message]) -> int:
    return sum(message.tokens() for message in messages)


def trim(messages: list[Message], max_tokens: int) -> list[Message]:
    """Drop whole exchanges, oldest first, until the rest fits in `max_tokens`.

    The opening and the newest exchange always stay, even if they do not fit. The
    list that was passed in is not changed.
    """
    opening, *later = exchanges(messages)
    excess = size(messages) - max_tokens
    while excess > 0 and len(later) > 1:
        excess -= size(later.pop(0))
    return opening + [message for exchange in later for message in exchange]
