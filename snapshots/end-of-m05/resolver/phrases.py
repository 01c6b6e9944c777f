"""Finds links, amounts, times, promises and copied words in English text."""

import re
import unicodedata
from collections.abc import Iterable

ID_OR_DATE = r"\blk[- ]?\d{6}\b|\b\d{4}-\d\d-\d\d\b"
CONTACT = r"://|\w@\w|\w(\.|\[\.]| dot )[a-z]{2,}\b|(\d[ ().-]{0,2}){7}"
SECRET = (
    r"password|passcode|\bpin\b|\bcvv\b|security code|log-?in details|gift card"
    r"|(card|bank|account) (number|details)|(confirm|verify) your (card|account)"
    r"|\b(pay|send|wire|transfer) (us|a fee|money)\b"
)
NUMBER = r"\d[\d,]{0,12}(?:\.\d{1,2})?"
AMOUNT = (
    rf"(?:[$£€]|\busd) ?({NUMBER})|({NUMBER}|\w+) ?(dollars?|usd|bucks|cents)\b"
    r"|(?<![\w$.])(\d{1,9}\.\d\d)\b"
)
COUNT = r"\d+|one|two|three|four|five|six|seven|ten|few"
PERIOD = (
    rf"\b({COUNT})(?: ?(?:-|\u2013|to) ?({COUNT}))?[ -](?:(business|working) )?"
    r"(hour|day|week|month)s?\b"
)
PAST = rf"{PERIOD} (ago|late|past|overdue)\b"
COMMITS = (
    r"\b(we|i)('ll|'ve|'re|'m| will| shall| have| are| am| can| already| \w+ed| sent)\b"
    r"|\byou('ll| will| should| can expect| get| are getting)\b|\bhere is\b"
    r"|\b(will be|(has|have) (\w+ )?been|(is|are|was|were) (being|already|\w+ed))\b"
    r"|\bon (its|the) way\b|\b(is|are) coming\b|\bexpect\b"
)
DENIAL = r"\b(not|cannot|no|never|unable|nothing)\b|n't\b"
OFFERS = {
    "refund": r"refund|money back|reimburs|\brepa(y|id)|pa(y|id) (\w+ )?back",
    "everything back": r"full refund|\bin full\b|fully refund",
    "reship": r"re-?ship|re-?sen[dt]|replace|\bsen[dt]\b.*\b(again|another|a new)\b",
    "return_label": r"\blabel",
    "a gift": r"voucher|coupon|discount|credit\b(?! card)|compensat",
}


def plain(text: str) -> str:
    """One spelling for text that looks the same to a reader."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    return " ".join(text.split())


def has_contact(text: str) -> bool:
    """A link, an e-mail address, or a number as long as a phone's or a card's."""
    return bool(re.search(CONTACT, re.sub(ID_OR_DATE, "_", plain(text))))


def asks_for_secrets(text: str) -> bool:
    return bool(re.search(SECRET, plain(text)))


def amounts(text: str) -> set[int]:
    """Each amount of money, in cents. One that is spelled in words gives -1."""
    found = set()
    for after_sign, before_unit, unit, bare in re.findall(AMOUNT, plain(text)):
        number = (after_sign or before_unit or bare).replace(",", "")
        scale = 1 if unit == "cents" else 100
        found.add(round(float(number) * scale) if re.fullmatch(NUMBER, number) else -1)
    return found


def periods(text: str) -> set[tuple[str, ...]]:
    """Each length of time, such as "4 to 6 days"."""
    return set(re.findall(PERIOD, plain(text)))


def waits(text: str) -> set[tuple[str, ...]]:
    """The periods that may be promises. "Three days late" is not one."""
    return periods(re.sub(PAST, "", plain(text)))


def promises(text: str) -> set[str]:
    """What the text says that the shop has done or will do, such as "refund".

    With the word "already", that is "earlier refund".
    """
    found = set()
    for clause in re.split(r"[.!?;:,] |\b(?:but|so|because)\b", plain(text)):
        for offer, pattern in OFFERS.items():
            named = re.search(pattern, clause)
            if not named or not re.search(COMMITS, clause):
                continue
            if not is_denied(clause, named.start()):
                earlier = "already" in clause and offer != "everything back"
                found.add(f"earlier {offer}" if earlier else offer)
    return found


def is_denied(clause: str, position: int) -> bool:
    """Whether a "not" stands just before: "we cannot give you a refund"."""
    before = clause[:position].rpartition(" and ")[2].split()[-6:]
    return bool(re.search(DENIAL, " ".join(before)))


def quotes(text: str, sources: Iterable[str], words: int) -> bool:
    """Whether the text has so many words in a row from one of the sources."""
    own = runs_of(text, words)
    return any(own & runs_of(source, words) for source in sources)


def repeats(text: str, sources: list[str], words: int) -> bool:
    """Like `quotes`, but a shorter source counts too if the text has all of it."""
    whole = f" {' '.join(words_of(text))} "
    short = (" ".join(words_of(source)) for source in sources)
    return any(s and f" {s} " in whole for s in short) or quotes(text, sources, words)


def runs_of(text: str, length: int) -> set[tuple[str, ...]]:
    words = words_of(text)
    return {tuple(words[n : n + length]) for n in range(len(words) - length + 1)}


def words_of(text: str) -> list[str]:
    """The words, without order IDs and dates, which anyone may repeat."""
    return re.findall(r"\w+", re.sub(ID_OR_DATE, "", plain(text)))
