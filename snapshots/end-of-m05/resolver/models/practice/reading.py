"""Reads a customer's words: the problem, the IDs and the parts about one order."""

import re
from itertools import pairwise

from resolver.models.practice import doubts
from resolver.models.practice import vocabulary as v
from resolver.models.practice.patterns import Pattern, any_of
from resolver.models.practice.vocabulary import Problem

ORDER_ID = Pattern(
    r"(?i)(?:\bLK[\s_#:\u2010-\u2015-]{0,3}|\border (?:number |no\.? )?#?|#)"
    r"([0-9]{3} ?[0-9]{3})(?![0-9])"
)
CUSTOMER_ID = Pattern(r"(?i)\bC-?([0-9]{5})\b")
JOINT = Pattern(r"(?i)[,;]|\b(?:and|but|also|while|plus)\b")
VERB = any_of("is, are, was, were, has, have, had, came, got, bought, [a-z]{3,}ed")
# No record can confirm these. The customer's word is all the evidence there is.
ON_TRUST = (Problem.DAMAGED, Problem.MISSING, Problem.WRONG)


def plain(text: str) -> str:
    """Lower case, single spaces, and every "not" written out."""
    text = " ".join(text.lower().replace("\u2019", "'").split())
    text = re.sub(r"\bcan'?t\b", "cannot", text)
    text = re.sub(r"\bwon'?t\b", "will not", text)
    helpers = "is|are|was|were|has|have|had|do|does|did|would|could|should"
    return re.sub(rf"\b({helpers})n'?t\b", r"\1 not", text)


def order_ids(text: str) -> list[str]:
    found = ("LK-" + each[1].replace(" ", "") for each in ORDER_ID.finditer(text))
    return list(dict.fromkeys(found))


def customer_ids(text: str) -> list[str]:
    return [f"C-{each[1]}" for each in CUSTOMER_ID.finditer(text)]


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


def shortfall(words: str) -> tuple[int, int] | None:
    """How many were ordered and how many came, in "I ordered 4 and got 3"."""
    for pattern, step in ((v.ORDERED_THEN_GOT, 1), (v.GOT_THEN_ORDERED, -1)):
        if found := pattern.search(words):
            ordered, got = (v.NUMBERS.get(n) or int(n) for n in found.groups()[::step])
            # "I ordered 4 mugs and got 3 plates" is about something else.
            thing = meaningful_words(re.split(r"[^\w ]", words[found.end() :])[0][:12])
            same = not thing or step < 0 or thing[0][:3] in found[0]
            if got < ordered and (same or v.GOES_ON.search(words[found.end() :])):
                return ordered, got
    return None


def read_problem(text: str) -> Problem:
    words = plain(text)
    if v.DANGER.search(words) or mentions(words, Problem.PERSON):
        return Problem.PERSON
    if doubts.is_foreign(words):
        return Problem.UNCLEAR
    stated = doubts.as_stated(words)
    problem = next((each for each in v.CUES if mentions(stated, each)), None)
    if problem not in (Problem.TWICE, Problem.DAMAGED) and shortfall(stated):
        return Problem.MISSING
    if is_general(words, has_problem=problem is not None):
        return Problem.QUESTION
    if problem in ON_TRUST and (
        not mentions(doubts.HEDGED.remove(stated), problem)
        or doubts.is_taken_back(stated)
        or doubts.OWN_FAULT.search(stated)
    ):
        return Problem.UNCLEAR
    return problem or (Problem.THANKS if is_content(stated) else Problem.UNCLEAR)


def is_content(stated: str) -> bool:
    """Whether every clause is a pleasantry. "Thanks. It wobbles." is not."""
    said = [v.DENIAL.remove(each) for each in clauses(ORDER_ID.remove(stated))]
    return any(map(v.PLEASED.search, said)) and all(
        not v.DISPLEASED.search(clause)
        and len(meaningful_words(v.PLEASED.remove(v.FILLER.remove(clause))))
        <= (1 if v.PLEASED.search(clause) else 0)
        for clause in said
    )


def is_general(words: str, has_problem: bool) -> bool:
    """Whether this asks for a fact, and not for help with an order."""
    if v.EARLIER_CONTACT.search(words):
        return False
    if not has_problem:
        return bool(v.ASKING.search(words) or re.search(r"\w+ \S+ \S+\?", words))
    if ORDER_ID.search(words):
        return bool(v.TIME_LIMIT.search(words)) and len(sentences(words)) == 1
    stated = " ".join(s for s in sentences(words) if not v.SUPPOSING.search(s))
    if v.OWN_PURCHASE.search(stated):
        return False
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
        joints = list(JOINT.compiled.finditer(sentence, first.end(), second.start()))
        cuts.append(joints[-1].start() if joints else second.start())
    return [sentence[start:end] for start, end in pairwise([*cuts, len(sentence)])]
