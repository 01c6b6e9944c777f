"""Scores a text by the words that it shares with a query."""

import re

COMMON_WORDS = {"and", "are", "can", "for", "not", "the", "was", "with", "you"}


def words(text: str) -> set[str]:
    """The words that carry meaning. "Lamps" and "lamp" count as the same word."""
    found = set(re.findall(r"\w{3,}", text.lower())) - COMMON_WORDS
    return {word.removesuffix("s") for word in found}


def score(query: str, text: str) -> int:
    return len(words(query) & words(text))
