"""Works out which items of an order the customer means, and how many."""

import re

from resolver.models.practice import vocabulary as v
from resolver.models.practice.doubts import as_stated
from resolver.models.practice.patterns import any_of
from resolver.models.practice.reading import (
    clauses,
    meaningful_words,
    mentions,
    plain,
    shortfall,
)
from resolver.models.practice.view import Record, fits, parts_of
from resolver.models.practice.vocabulary import Problem

ITEM: dict[str, type] = {"name": str, "quantity": int, "price_cents": int}
NUMBER, NOT_A_COUNT = v.NUMBER, v.NOT_A_COUNT
EVERYTHING = any_of("everything, (whole|entire) (order|lot), all of (it|them), both")


def items_of(order: Record) -> list[Record]:
    parts = parts_of(order.get("items"))
    return [part for part in parts if isinstance(part, dict) and fits(part, ITEM)]


def stems(text: str) -> list[str]:
    """The meaningful words, with "glass" and "glasses" made the same."""
    return [re.sub(r"(?<!s)s$|(?<=ss|ch|sh)es$", "", w) for w in meaningful_words(text)]


def noun_of(item: Record) -> str:
    """What the thing is: "lamp" for "Table lamp, brass"."""
    words = stems(re.split(r"[,(]| with | for ", item["name"])[0])
    return words[-1] if words else ""


def named_items(text: str, order: Record) -> list[Record]:
    """The items that the text names. Of two lamps, the one that fits it better."""
    said = set(stems(text))
    named = [item for item in items_of(order) if noun_of(item) in said]

    def fit(item: Record) -> int:
        return len(said.intersection(stems(item["name"])))

    return [
        item
        for item in named
        if all(fit(item) >= fit(o) for o in named if noun_of(o) == noun_of(item))
    ]


def claimed(text: str, problem: Problem, order: Record) -> list[tuple[Record, int]]:
    """Each item that has the problem, with a count. Empty if it cannot tell."""
    items = items_of(order)
    text = as_stated(plain(text))
    if problem is Problem.MISSING and (counts := shortfall(text)):
        ordered, got = counts
        meant = named_items(text, order) or items
        meant = [item for item in meant if item["quantity"] == ordered]
        return [(meant[0], ordered - got)] if len(meant) == 1 else []
    claims: dict[str, tuple[Record, int]] = {}
    subject = items if len(items) == 1 else []
    subject_clause = ""
    for clause in clauses(text):
        named = named_items(clause, order)
        if mentions(clause, problem):
            for item in named or subject:
                count = how_many(clause, subject_clause, problem, item)
                claims.setdefault(item["name"], (item, count))
            if not named and not subject and EVERYTHING.search(clause):
                return [(item, item["quantity"]) for item in items]
        if named and not v.ALL_IS_WELL.search(clause):
            subject, subject_clause = named, clause
    if not claims and len(subject) == 1:
        return [(subject[0], how_many(subject_clause, text, problem, subject[0]))]
    return list(claims.values())


def how_many(clause: str, earlier: str, problem: Problem, item: Record) -> int:
    bought: int = item["quantity"]
    if re.search(r"\ball\b|\bevery", clause):
        return bought
    number = re.search(NUMBER + NOT_A_COUNT, clause)
    if number is None:
        words = re.findall(r"\w+", clause if noun_of(item) in clause else earlier)
        return bought if {noun_of(item) + "s", noun_of(item) + "es"} & {*words} else 1
    count = v.NUMBERS.get(number[1]) or int(number[1])
    if problem is Problem.MISSING and "only" in clause and "missing" not in clause:
        count = bought - count  # "Only three came."
    return max(1, min(count, bought))
