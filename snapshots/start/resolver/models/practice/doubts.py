"""Spots what makes the words for a problem weak evidence that there is one."""

import re

from resolver.models.practice.patterns import Pattern, any_of

REST_OF_CLAUSE = r"(?:(?!\b(?:but|however|yet|then)\b)[^.!?,;:])*"
FEARED = any_of(
    r"""
    (was|were|been) (\w+ ){0,2}(worried|afraid|scared|nervous|concerned|anxious|sure)
    (worr\w+|afraid|scared|concerned)(?= [\w '-]{0,30}\b(will|might|may|could)\b)
    feared, dread\w+, thought(?! (you|i)\b), assumed
    expect(ed|ing)(?= [\w -]{0,30}\b(to|would)\b)
    hop(e|ing)(?! (you|to|i|we|for)\b), in case, suppos(e|ing)(?= (it|the|my)\b)
    at first, seemed, reviews? (said|says?), (i|we) (heard|read), unlike, last year
    (could|might) have, warned, would (come|arrive|be)
    nearly, almost(?= \w+(ed|ke)\b), make sure
""",
    then=REST_OF_CLAUSE,
)
IF = any_of(
    r"(?<!check )(?<!see )(?<!know )(?<!ask )(?<!wondering )(?<!wonder )(?<!as )"
    r"if(?! (possible|(you|i|we) (can|could|would|may))\b)",
    then=REST_OF_CLAUSE,
)
HEDGED = any_of(
    r"""
    might, may (be|have), maybe, perhaps, possibly, whether, not (sure|say|think)
    looked, far from, not send, how (do|can) i (stop|keep|avoid|prevent|protect)
    (^|(?<=[.!?] ))(is|are|was|could) (the|it|my|this|they)(?! possible| ok)
    (neighbou?r|friend|sister|brother|mother|mum|colleague)'s, to replace
    (my|our|the) (old|previous), another (shop|store), elsewhere
    (your|the) (website|site|app|link|page|checkout)
""",
    then=REST_OF_CLAUSE,
)
PACKAGING = any_of(
    r"(box|packaging|carton|wrapping) (itself |(for|of) \S+ )?"
    r"(was|is|got|arrived|came) (a (bit|little) |all |\w+ly )?"
    r"(?!empty|missing|with)\w+( and \w+ed)?, "
    r"(damaged|crushed|dented|torn|soaked) (box|packaging|carton)"
)
TAKEN_BACK = any_of(r"""
    never ?mind, false alarm, (i|we) (have |just |then )?found (it|them), my mistake
    (it|they|everything|all)('s| is| are| was| were) (\w+ly |all )?(fine|perfect|ok\w*)
    mine (\S+ )?(is|was) (fine|perfect), but (\w+ ){1,3}survived, was (just|only) a
    (it|they) (still )?works? (fine|perfectly|now), (it|they) (\w+ ){0,2}turned up
    i was (wrong|mistaken), (is|was) (great|superb|welcome|flawless), love (it|them)
    kidding, joking, (sorted|fixed|solved) (it|now), no problem (now|after all)
""")
OWN_FAULT = Pattern(
    r"\b(?:i|we|son|daughter|child|kids?|toddler|husband|wife|partner|cat|dog) "
    r"(?:\w+ly |have |has )?"
    r"(?:dropped|knocked|broke|smashed|chewed|spil[lt]|scratched|cracked|chipped|tore)"
)
WANTS_REMEDY = any_of(r"refund\w*, money back, reimburse\w*, label, send \w+ back")

NO = (
    r"\b(?:(?:not|never) (?:\w+ly )?"
    r"(?:want\w*|need|asking|looking|after|expect\w*|interested|seeking|request\w*)"
    r"(?! (?:it|them|this|these)\b)|no need|not bother|rather not|rather than"
    r"|skip|forget"
    r"|instead of|(?:do|please) not(?= (?:refund|send|re-?s|issue|give)))"
    r"(?: (?!and |just |so )\w+){0,4}"
)
DECLINED = {
    "refund": Pattern(
        rf"{NO} (?:refund|money|compensation)"
        r"|(?<!had )(?<!still )(?<!got )\b(?:no|not a) refund(?! (?:yet|has|so))"
        r"|\bkeep (?:the|your) money|\brefund (?:is )?not (?:needed|necessary|wanted)"
    ),
    "return_label": Pattern(
        rf"{NO} (?:return\w*|label|back|exchange)\b|\bno (?:return|label)"
        r"|(?:'ll|will|to|am|'m) keep(?:ing)? (?:it|them)\b"
    ),
    "reship": Pattern(
        rf"{NO} (?:another|again|replacement|re-?ship|re-?send)"
        r"|\b(?:not|no longer) (?:want|need) (?:it|them)\b"
    ),
}
ONLY_TELLING = any_of(r"""
    no action, nothing (needs|to be done), no need to do anything, just (some )?feedback
    not (want|need|expect\w*|asking for) anything, just so you know, fyi
    just (letting|(wanted )?to let) you know, live with (it|that), not a big deal
    (just|only) (tell|pack|pass|want\w* you to know), not mind, no (big deal|worries)
""")
FOREIGN = any_of(r"""
    el, la, los, las, una?, est[aá], que, por, pedido, mi, muy, le, les, une, est, je
    mon, ma, et, pas, commande, der, das, ist, und, ich, nicht, mein\w*, ein\w*, het
    een, mijn, niet, ik, il, che, non, sono, uma, meu, minha, não, com, veio, de
""")
ENGLISH = any_of("the, was, and, my, it, i, to, you, of, for, with, please, not")


def as_stated(words: str) -> str:
    """Plain text, without what is only feared or supposed, or is about the box."""
    return PACKAGING.remove(IF.remove(FEARED.remove(words)))


def is_taken_back(words: str) -> bool:
    return bool(TAKEN_BACK.search(words) and not WANTS_REMEDY.search(words))


def declines(words: str, action: str) -> bool:
    """Whether the customer says that they do not want this change."""
    if action not in DECLINED:
        return False
    only_telling = ONLY_TELLING.search(words) and not WANTS_REMEDY.search(words)
    return bool(only_telling or DECLINED[action].search(words))


def is_foreign(words: str) -> bool:
    """Other languages have words that look like ours, such as "defect" and "dent"."""
    words = re.sub(r"\S*[/@]\S*", "", words)
    foreign = len([*FOREIGN.finditer(words)])
    return foreign > len([*ENGLISH.finditer(words)])
