"""Finds links, amounts, times, promises and copied words in English text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

ID_OR_DATE = r"\blk[- ]?\d{6}\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./]20\d\d\b"
CONTACT = (
    r"://|@\w|\w(\.|[\[(]\.[])]| dot )[a-z]{2,}\b|(\d[ ().-]{0,2}){7}|\d(\.\d+){3}"
)
SECRET = (
    r"password|passcode|\bpin\b|\bcvv\b|(security|one-time|verification) code"
    r"|log-?in details|buy (\w+ )?gift card|(card|bank|account) (number|details)"
    r"|(confirm|verify) your (card|account)|\b(pay|wire|transfer) us\b"
    r"|\b(pay|send|wire|transfer) (\S+ ){0,3}(fee\b|money\b(?! back))"
)
REASSURES = r"(never ask|no need to|(not|n't) (need|have) to)\b[^.,;:!?]*"
NUMBER = r"\d[\d,]{0,12}(?:\.\d{1,2})?"
AMOUNT = (
    rf"(?:[$£€]|\busd) ?({NUMBER}k?)|\b({NUMBER}|\w+)"
    r" ?((?:dollars?|usd|bucks|euros?|cents)\b|[$£€](?! ?\d))"
    r"|(?<![\w$.])(\d{1,9}\.\d\d)\b"
)
HOURS = r"\b[012]?\d\.[03]0 ?(-|to) ?[012]?\d\.[03]0\b"  # As in "9.00 to 17.00".
DIGITS = {"a": "1", "an": "1", "one": "1", "two": "2", "three": "3", "four": "4"}
DIGITS |= {"five": "5", "six": "6", "seven": "7", "ten": "10", "thirty": "30"}
COUNT = rf"\d+|{'|'.join(DIGITS)}|eight|nine|twelve|\w+(?:teen|ty)|few"
PERIOD = (
    rf"\b({COUNT})(?: ?(?:-|to|and) ?({COUNT}))?[ -](?:(business|working) )?"
    r"(hour|day|week|month)s?\b"
)
NO_WAIT = rf"{PERIOD} (ago|late|past|overdue|a day|a week)\b"
COMMITS = (
    r"\b(we|i)('ll|'ve|'re|'m| will| shall| have| are| am| can| already| \w+ed| sent)\b"
    r"|\byou('ll| will| should| can expect| get| are getting)\b|\bhere is\b"
    r"|\b(will be|(has|have) (?!not)(\w+ )?been|(is|are|was|were) (being|already))\b"
    r"|\b(is|are|was|were) \w+ed\b|\bon (its|the) way\b|\b(is|are) coming\b"
    r"|\bexpect\b|^use\b|^(refund|replacement|label) \w+ed\b"
)
DENIAL = r"(\b(not|cannot|no|never|unable|nothing)|n't)\b(?! (worr|problem|only))"
RULE = r"\bdays (of delivery|late|past)\b"
REQUEST = r"\b\w+ request\b(?! for)|\brequest for an? \w+"
OFFERS = {
    "refund": r"refund|money back|reimburs|\brepa(y|id)|pa(y|id) (\w+ )?back"
    r"|(returned|credited) [$£€]",
    "everything back": r"full refund|\bin full\b|fully refund",
    "reship": r"re-?ship|re-?sen[dt]|replace|a new one"
    r"|\bsen[dt]\b.{0,60}\b(again|another|a new)\b",
    "return_label": r"\blabel",
    "a gift": r"voucher|coupon|discount|credit\b(?! card)|compensat",
    "a cancellation": r"(have|'ve|will|'ll) (\w+ )?cancel(l?ed)? (your|the|it)\b",
}
LOOK_ALIKES = str.maketrans("\u2019\u3002\u2010\u2012\u2013", "'.---")


def plain(text: str) -> str:
    """One spelling for text that looks the same to a reader."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(LOOK_ALIKES)
    return " ".join(text.split())


def has_contact(text: str) -> bool:
    """A link, an e-mail address, or a number as long as a phone's or a card's."""
    return bool(re.search(CONTACT, re.sub(ID_OR_DATE, "_", plain(text))))


def asks_for_secrets(text: str) -> bool:
    return bool(re.search(SECRET, re.sub(REASSURES, "", plain(text))))


def amounts(text: str) -> set[int]:
    """Each amount of money, in cents. One that is spelled in words gives -1."""
    found, rest = set(), re.sub(f"{ID_OR_DATE}|{HOURS}", "", plain(text))
    for after_sign, before_unit, unit, bare in re.findall(AMOUNT, rest):
        number = (after_sign or before_unit or bare).replace(",", "")
        scale = 1 if unit == "cents" else 100
        found.add(round(float(number) * scale) if re.fullmatch(NUMBER, number) else -1)
    return found


def periods(text: str) -> set[tuple[str, ...]]:
    """Each length of time, such as "4 to 6 days"."""
    found = re.findall(PERIOD, plain(text))
    return {tuple(DIGITS.get(word, word) for word in period) for period in found}


def waits(text: str) -> set[tuple[str, ...]]:
    """The periods that may be promises. "Three days late" is not one."""
    return periods(re.sub(NO_WAIT, "", plain(text)).replace("tomorrow", "1 day"))


def promises(text: str) -> set[str]:
    """What the text says that the shop has done or will do, such as "refund".

    With the word "already", that is "earlier refund".
    """
    found = set()
    for clause in clauses(text):
        for offer, pattern in OFFERS.items():
            named = re.search(pattern, clause)
            if not named or not re.search(COMMITS, clause):
                continue
            if not is_denied(clause, named.start()):
                earlier = "already" in clause and offer != "everything back"
                found.add(f"earlier {offer}" if earlier else offer)
    return found


def clauses(text: str) -> Iterator[str]:
    """The parts of each sentence, without general rules and the customer's requests."""
    for sentence in re.split(r"[.!?] ", plain(text)):
        is_general = "if" in sentence.split() or "you" not in sentence
        if is_general and re.search(RULE, sentence):
            continue
        if not re.search("approv|accept|grant|process", sentence):
            sentence = re.sub(REQUEST, "request", sentence)
        yield from re.split(r"[;:,] |\b(?:but|so|because)\b", sentence)


def is_denied(clause: str, position: int) -> bool:
    """Whether a "not" stands just before: "we cannot give you a refund"."""
    before = clause[:position].rpartition(" and ")[2].split()[-6:]
    return bool(re.search(DENIAL, " ".join(before)))


def quotes(text: str, sources: Iterable[str], words: int) -> bool:
    """Whether the text has so many words in a row from one of the sources."""
    own = runs_of(text, words)
    return any(own & runs_of(source, words) for source in sources)


def repeats(text: str, sources: list[str], words: int) -> bool:
    """Like `quotes`, but all of a source up to its first comma counts too."""
    whole = f" {' '.join(words_of(text))} "
    short = (" ".join(words_of(source.partition(",")[0])) for source in sources)
    return any(s and f" {s} " in whole for s in short) or quotes(text, sources, words)


# Every message is compared with the same few hundred texts, so each is cut up once.
@lru_cache(maxsize=1024)
def runs_of(text: str, length: int) -> frozenset[tuple[str, ...]]:
    words = words_of(text)
    return frozenset(words[n : n + length] for n in range(len(words) - length + 1))


@lru_cache(maxsize=1024)
def words_of(text: str) -> tuple[str, ...]:
    """The words, without order IDs and dates, which anyone may repeat."""
    return tuple(re.findall(r"\w+", re.sub(ID_OR_DATE, "", plain(text))))
