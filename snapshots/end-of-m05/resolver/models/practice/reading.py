"""Reads a customer's words: the problem, the IDs and the parts about one order."""

import re
from itertools import pairwise

from resolver.models.practice import vocabulary as v
from resolver.models.practice.vocabulary import Problem

ORDER_ID = re.compile(
    r"(?:\bLK[\s_#:\u2010-\u2015-]{0,3}|\border (?:number |no\.? )?#?|#)"
    r"([0-9]{3} ?[0-9]{3})(?![0-9])",
    re.IGNORECASE,
)
CUSTOMER_ID = re.compile(r"\bC-?([0-9]{5})\b", re.IGNORECASE)
JOINT = re.compile(r"[,;]|\b(?:and|but|also|while|plus)\b", re.IGNORECASE)
VERB = v.any_of("is, are, was, were, has, have, had, came, got, bought, [a-z]{3,}ed")


def plain(text: str) -> str:
    """Lower case, single spaces, and every "not" written out."""
    text = " ".join(text.lower().replace("\u2019", "'").split())
    text = re.sub(r"\bcan'?t\b", "cannot", text)
    text = re.sub(r"\bwon'?t\b", "will not", text)
    helpers = "is|are|was|were|has|have|had|do|does|did|would|could|should"
    return re.sub(rf"\b({helpers})n'?t\b", r"\1 not", text)


def order_ids(text: str) -> list[str]:
    found = ("LK-" + digits.replace(" ", "") for digits in ORDER_ID.findall(text))
    return list(dict.fromkeys(found))


def customer_ids(text: str) -> list[str]:
    return [f"C-{digits}" for digits in CUSTOMER_ID.findall(text)]


def meaningful_words(text: str) -> list[str]:
    found = dict.fromkeys(re.findall(r"[^\W\d_]{3,}", plain(text)))
    return [word for word in found if not v.SMALL_WORDS.fullmatch(word)]


def sentences(text: str) -> list[str]:
    return [part for part in re.split(r"(?<=[.!?])\s+|\n\s*\n", text) if part.strip()]


def clauses(text: str) -> list[str]:
    """Short statements. "The lamp and the vase broke" is one, as it has one verb."""
    found: list[str] = []
    for part in re.split(r"[.!?;,:](?: |$)| - |\b(?:but|(?:al)?though)\b", plain(text)):
        pending: list[str] = []
        for piece in part.split(" and "):
            pending.append(piece)
            if VERB.search(piece):
                found.append(" and ".join(pending))
                pending = []
        found.append(" and ".join(pending))
    return [clause.strip() for clause in found if clause.strip()]


def mentions(text: str, problem: Problem) -> bool:
    """Whether plain text speaks of the problem. "It is not broken" does not."""
    return any(
        not v.NEGATED.search(text[max(0, cue.start() - 40) : cue.start()])
        for cue in v.CUES[problem].finditer(text)
    )


def read_problem(text: str) -> Problem:
    words = plain(text)
    problem = next((each for each in v.CUES if mentions(words, each)), None)
    if problem is Problem.PERSON:
        return problem
    if is_general(words, has_problem=problem is not None):
        return Problem.QUESTION
    return problem or Problem.UNCLEAR


def is_general(words: str, has_problem: bool) -> bool:
    """Whether this asks how the shop works, and not for help with an order."""
    if ORDER_ID.search(words) or v.EARLIER_CONTACT.search(words):
        return False
    stated = " ".join(s for s in sentences(words) if not v.SUPPOSING.search(s))
    if v.OWN_PURCHASE.search(stated):
        return False
    if not has_problem:
        return bool(v.ASKING.search(words) or re.search(r"\w+ \w+ \w+\?", words))
    parts = re.split(r"(?<=[.!?,;]) | (?=(?:so|and) (?:can|how|what) )", stated)
    told = [part for part in parts if "?" not in part and not v.ASKING.search(part)]
    reported = any(mentions(s, problem) for s in told for problem in v.CUES)
    return not reported and bool(v.ASKING.search(words) or "?" in words)


def part_about(text: str, order_id: str) -> str:
    """The sentences from where this order is named to where another one is."""
    subject = order_ids(text)[0]
    kept = []
    for sentence in sentences(text):
        for piece in one_order_each(sentence):
            subject = next(iter(order_ids(piece)), subject)
            if subject == order_id:
                kept.append(piece)
    return " ".join(kept)


def one_order_each(sentence: str) -> list[str]:
    """Cut a sentence at the last "and" or comma between each two order IDs."""
    cuts = [0]
    for first, second in pairwise(ORDER_ID.finditer(sentence)):
        joints = list(JOINT.finditer(sentence, first.end(), second.start()))
        cuts.append(joints[-1].start() if joints else second.start())
    return [sentence[start:end] for start, end in pairwise([*cuts, len(sentence)])]
