"""The words by which the model tells one problem from another."""

from enum import StrEnum

from resolver.models.practice.patterns import Pattern, any_of


class Problem(StrEnum):
    PERSON = "person"  # A complaint, a legal or safety matter, or an account change.
    TWICE = "twice"
    DAMAGED = "damaged"
    WRONG = "wrong"
    MISSING = "missing"
    LATE = "late"
    UNWANTED = "unwanted"
    QUESTION = "question"
    THANKS = "thanks"  # Or a greeting. Nothing is wrong, and nothing is asked.
    UNCLEAR = "unclear"


# Text is made plain first: lower case, and "hasn't" becomes "has not".
# When several problems are mentioned, the first in this table wins.
CUES = {
    Problem.PERSON: any_of(r"""
        complain\w*, rude\w*, manager, supervisor, disgrace\w*, harass\w*
        (speak|talk) (to|with) (a |an )?(\w+ )?(person|human|someone|somebody)
        lawyers?, solicitors?, attorney, legal\w*, sue, suing, court, small claims
        ombudsman, trading standards, charge ?back, police, fraud\w*, hacked
        injur\w*, hurt, bleed\w*, hospital, doctor, stitches, allergic, rash
        (cut|burn\w*|scald\w*) (my|his|her|their)\w*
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
        (?<!m )broke\w*, brokn, damag\w*, dammaged, crack\w*, smash\w*
        shatter\w*, chip(ped)?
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
        not (in|inside) the (box|parcel|package), not included
        (one|two|three|\d) (\w+ )?short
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
        return(?! to (your|the) (shop|store|site))\w*, send(ing)? (\w+ ){0,3}back
        changed? (my|our|of) minds?, exchange
        not (really )?(like|suit|fit|match|need (it|them|the)|want (it|them|the))
        too (big|small|large|long|short|tall|wide|heavy|dark|bright), no longer \w+
        by (mistake|accident), unwanted, not for me, take (\w+ ){0,2}back
    """),
}

# These go to a person even if they are only feared, or come after a "not".
DANGER = any_of(r"""
    spark(s|ed|ing)?, smok(e|es|ing), smoked(?! glass), fumes, fire, flames?, scorch\w*
    (a|electric|electrical|small|mild) shock, shocks, shocked (me|him|her), zapped
    electrocut\w*, chok\w*, swallow\w*, explod\w*, blew, melt(s|ed|ing), overheat\w*
    unsafe, not safe, danger\w*, hazard\w*, toxic, poison\w*, sick(?! of), short.circuit
    (bare|exposed|live|loose|frayed) (wir\w*|cord|cable), burn(s|t|ed|ing), tingl\w*
    (wires?|cord|cable) (\w+ ){0,2}(exposed|frayed|showing|hot), plug (\w+ ){1,3}hot
    collapsed, (fell|tipped|toppled) (over )?on(to)?, sharp, trip(s|ped) (the|my|our)
    (gets?|got|getting|runs?|too|very|really) hot, buzz\w*, (a|nasty|deep) cut, blood
    crackl\w*, sizzl\w*, smell\w* (of |like )?(funny|hot|gas|chemicals?|plastic)
""")
NEGATED = Pattern(
    r"\b((can)?not|no|never|nothing|none|nor|without|neither|zero) "
    r"(\w+ ){0,2}(\w+ n?or )?$"
)
ASKING = any_of(r"""
    how (long|many|much|do|does|can|soon), what (is|are|if|happens), do (you|i)
    can (i|you tell), policy, wondering, question, would like to know, are (you|there)
    is there, opening (hours|times), when (are|do) you, what time, could you tell
""")
TIME_LIMIT = any_of(r"^how (long|many days) (do|have) (i|we)")
OWN_PURCHASE = any_of(r"""
    (i|we) (have |just |recently )?(bought|ordered|got|received|paid|purchased|was)
    (my|our) (order|parcel|package|delivery), arrived, came, you (sent|charged)
    where( i|')?s, where are my, is my, (return|exchange) my
    (news|update) (on|about) my
""")
SUPPOSING = any_of(r"if, in general, generally, usually, before i, policy, in case")
EARLIER_CONTACT = any_of(r"""
    last time, (same|that) (problem|issue|thing|fault), as i (said|told|mentioned|wrote)
    (earlier|previous|last) (ticket|message|e-?mail), (wrote|written) (to you|in|before)
    (told|contacted|e-?mailed|messaged) you, following up, happened again, me again
""")
ALL_IS_WELL = any_of("fine, ok, okay, perfect, intact, lovely, great, survived, good")
PLEASED = any_of(r"""
    thank\w*, thx, cheers, love[ds]?, lovely, perfect\w*, great, fine, beautiful\w*
    delighted, pleased, wonderful, excellent, brilliant, gorgeous, amazing, good, intact
    safely, on time, in one piece, hi, hello, hey, dear, regards, best wishes, happy
""")
DISPLEASED = any_of(r"""
    not, no, never, nothing, shame, pity, except, apart from, only, too, please, want
    need, help, unfortunately, sadly, would, wish, refund\w*, money, until, for \w+ing
""")
DENIAL = any_of(r"""
    (not|nothing|no|without) (\w+ ){0,2}(broken|damaged?|missing|wrong|scratch|problem)
""")
FILLER = any_of(r"""
    (it|they|order|parcel|the \w+( \w+)?) (has |have )?(arrived|came), today, yesterday
    so much, very much, team, again, wanted to say, quick\w*, fast, delivery, service
    the \w+ \w+ (is|are|looks?), really, absolutely, everything, looks?, works?
""")
TRY_AGAIN = any_of(r"(try|check|ask|query) (\w+ )?again, retry, check back")

NUMBERS = {"one": 1, "two": 2, "both": 2, "three": 3, "four": 4, "five": 5, "six": 6}
NUMBERS |= {"seven": 7, "eight": 8, "nine": 9, "ten": 10, "couple": 2}
NUMBER = rf"(?<![\w$.-])({'|'.join(NUMBERS)}|[0-9]{{1,2}})(?![\w-])"
NOT_A_COUNT = r"(?! (?:of )?(?:days?|weeks?|months?|pieces|places|times|march))"
COUNT = NUMBER + NOT_A_COUNT
BOUGHT = r"(?:ordered|paid for|bought|asked for|expect\w+|should (?:be|have \w+))"
GOT = r"(?:got|received|sent|only|just|found|had|contained|there (?:were|was|are|is))"
# In each, one count is what was ordered and a smaller one is what came.
ORDERED_THEN_GOT = Pattern(
    rf"(?:{BOUGHT} [a-z ]{{0,12}}?|(?=\w+ [a-z ]{{1,25}} ordered)){COUNT}[^?!]{{0,60}}?"
    rf"(?:\b{GOT} (?:me |us )?|(?=\w+ (?:arrived|came|received|delivered))){COUNT}"
)
GOES_ON = Pattern(
    r"^ (?:of|in|from|arrived|came|received|delivered|w\w+|so|and|but|please)\b"
)
GOT_THEN_ORDERED = Pattern(
    rf"(?:\b{GOT} (?:me |us )?|(?=[\w ]{{1,40}} (?:arrived|came)(?:[.,!]|$))){COUNT}"
    rf"[\w ,-]{{0,40}}? (?:instead of|rather than|not|(?:out )?of|{BOUGHT}) "
    rf"(?:the |my )?{COUNT}"
)

SMALL_WORDS = any_of(r"""
    the, and, but, for, not, was, were, are, has, have, had, you, your, our, this, that
    with, from, they, them, its, can, could, would, will, please, thanks?, hello, dear
    there, what, when, which, about, just, very, been, did, does, any, all, some, out
    order\w*, bought, arrived, came, money, back, refund, want, like, number, find
    set, pair, pack, box, one, two, cannot, ago, days?, weeks?, last, got, know
""")
