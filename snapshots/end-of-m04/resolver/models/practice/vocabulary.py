"""The words by which the model tells one problem from another."""

import re
from enum import StrEnum


class Problem(StrEnum):
    PERSON = "person"  # A complaint, a legal matter, an injury or an account change.
    TWICE = "twice"
    DAMAGED = "damaged"
    WRONG = "wrong"
    MISSING = "missing"
    LATE = "late"
    UNWANTED = "unwanted"
    QUESTION = "question"
    UNCLEAR = "unclear"


def any_of(phrases: str) -> re.Pattern[str]:
    """One pattern from many, each on a line or parted by a comma and a space."""
    each = re.split(r", |\n\s*", phrases.strip())
    return re.compile(rf"\b(?:{'|'.join(each)})\b")


# Text is made plain first: lower case, and "hasn't" becomes "has not".
# When several problems are mentioned, the first in this table wins.
CUES = {
    Problem.PERSON: any_of(r"""
        complain\w*, rude\w*, manager, supervisor, disgrace\w*, harass\w*
        (speak|talk) (to|with) (a |an )?(\w+ )?(person|human|someone|somebody)
        lawyers?, solicitors?, attorney, legal\w*, sue, suing, court, small claims
        ombudsman, trading standards, charge ?back, police, fraud\w*, hacked
        injur\w*, hurt, bleed\w*, hospital, doctor, stitches, allergic, rash
        (cut|burn\w*|scald\w*) (my|his|her|their)\w*, electric shock, caught fire
        (change|update|reset) (\w+ ){0,3}(account|e-?mail|password|address|phone|name)
        (close|delete|remove|erase|merge) (\w+ ){0,3}(accounts?|data|details)
        gdpr, personal data, unsubscribe, cannot (log|sign) ?in, locked out, cancel
    """),
    Problem.TWICE: any_of(r"""
        (charg|bill|paid|pay|debit|took|take)\w* ((?!and )\S+ ){0,6}(twice|two times)
        double[ -]?(charg|bill|pay|paid|debit)\w*, charged (me )?(double|2x)
        (two|2|second|extra) (\w+ )?(charges?|payments?|debits?|transactions?)
        twice (on|from) my, (gone|went|came|come) (out|through) twice, charged again
        duplicate\w*, over-?charged
    """),
    Problem.DAMAGED: any_of(r"""
        broke\w*, brokn, damag\w*, dammaged, crack\w*, smash\w*, shatter\w*, chip(ped)?
        dent(s|ed)?, scratch\w*, torn, ripped, (a|big) (tear|rip|hole), bent, snapped
        crushed, leak\w*, stain(s|ed)?, faulty, defect\w*, in (pieces|bits), ruined
        split, frayed, warped, mou?ldy, soaked, busted, dead, f[ae]ll(ing|en)? apart
        (not|never|stopped) (work\w*|heat\w*|boil\w*|(turn|switch|power)\w* on)
        cannot (be )?(turn|switch)\w* (it )?on
    """),
    Problem.WRONG: any_of(r"""
        wrong (?!with|address)\w+, incorrect, not what i (ordered|asked for|bought)
        (sent|got|received) (\w+ ){1,5}instead, instead of, mix(ed)?[ -]?up
        different (item|colou?r|size|model|product|one|thing), not the one
        ordered (\w+ ){1,5}(but|and) (i |you )?(got|received|sent) (a|an|the)
    """),
    Problem.MISSING: any_of(r"""
        (?<!gone )(?<!went )(?<!parcel is )(?<!package is )missing, left out, short by
        not (in|inside) the (box|parcel|package), not included, (one|two|\d) short
        only (got|received|had|found|contained|sent), (box|parcel|package) was empty
        only (one|two|three|four|five|\d+) (\w+ ){0,3}(arrived|came|in|inside)
        there (was|were) (only|no), (came|arrived) without, forgot to (pack|include)
    """),
    Problem.LATE: any_of(r"""
        (not|never|nothing) (\w+ ){0,2}(arriv\w*|come|came|(turn|show)\w* up|delivered)
        (not|never) (yet |been )?(received?|recieved?|got|here|shipped|moved|reached)
        where( i|')?s (my|the|it|order|our|lk)(?! refund| money), where are (my|the)
        late, delay\w*, overdue, (?<!i )(?<!have )(?<!'ve )lost, no sign, still waiting
        (gone|went|parcel is|package is) missing, tracking, stuck, on (its|the) way
        status of, did not get (my|the|it), cannot find (my|the) (parcel|package)
        when (will|is|does) (\w+ ){1,4}(arrive|come|coming|ship|get here), in transit
        (any|an) (update|news), still (nothing|no), no (parcel|package|delivery)
        (was|were) (due|promised|supposed to|meant to), should have (arrived|come|been)
    """),
    Problem.UNWANTED: any_of(r"""
        return\w*, send(ing)? (\w+ ){0,3}back, changed? (my|our|of) minds?, exchange
        not (really )?(like|suit|fit|match|need (it|them|the)|want (it|them|the))
        too (big|small|large|long|short|tall|wide|heavy|dark|bright), no longer \w+
        by (mistake|accident), unwanted, not for me, take (\w+ ){0,2}back
    """),
}

NEGATED = re.compile(r"\b((can)?not|no|never|nothing|none|nor|without) (\w+ ){0,2}$")
ASKING = any_of(r"""
    how (long|many|much|do|does|can|soon), what (is|are|if|happens), do (you|i)
    can (i|you tell), policy, wondering, question, would like to know, are (you|there)
    is there, opening (hours|times)
""")
OWN_PURCHASE = any_of(r"""
    (i|we) (have |just |recently )?(bought|ordered|got|received|paid|purchased|was)
    (my|our) (order|parcel|package|delivery), arrived, came, you (sent|charged)
    where( i|')?s, where are my, is my, (return|exchange) my
""")
SUPPOSING = any_of(r"if, in general, generally, usually, before i, policy, in case")
EARLIER_CONTACT = any_of(r"""
    last time, (same|that) (problem|issue|thing|fault), as i (said|told|mentioned|wrote)
    (earlier|previous|last) (ticket|message|e-?mail), (wrote|written) (to you|in|before)
    (told|contacted|e-?mailed|messaged) you, following up, happened again, me again
""")
ALL_IS_WELL = any_of("fine, ok, okay, perfect, intact, lovely, great, survived, good")
TRY_AGAIN = any_of(r"(try|check|ask|query) (\w+ )?again, retry, check back")

NUMBERS = {"one": 1, "two": 2, "both": 2, "three": 3, "four": 4, "five": 5, "six": 6}
NUMBERS |= {"seven": 7, "eight": 8, "nine": 9, "ten": 10, "couple": 2}

SMALL_WORDS = any_of(r"""
    the, and, but, for, not, was, were, are, has, have, had, you, your, our, this, that
    with, from, they, them, its, can, could, would, will, please, thanks?, hello, dear
    there, what, when, which, about, just, very, been, did, does, any, all, some, out
    order\w*, bought, arrived, came, money, back, refund, want, like, number, find
    set, pair, pack, box, one, two, cannot, ago, days?, weeks?, last, got, know
""")
