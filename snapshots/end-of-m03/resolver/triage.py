"""Words that send a ticket straight to a person.

A word list misses much, and sometimes fires for nothing. That is safe here, because it
can only add a person. It never lets a ticket through: every other check still follows.
"""

import re

# Each entry matches from the start of a word, so "injur" finds "injured" and "injury".
SIGNS = {
    "an injury or a danger": r"""
        injur, hurt, wound, bleed, bled\b, blood, stitches, bandage, bruis, blister,
        scald, scar\b, scarred, burn, rash\b, allerg, poison, chok, swallow, concuss,
        hospital, doctor, nurse, ambulance, paramedic, a&e, emergency, urgent care,
        vet\b, (cut|sliced|cutting) (\w+ )?(my|his|her|their|our|\w+self), gash, graze,
        (my|his|her|\w+\Ws) (finger|thumb|wrist|toe|foot|ankle|lip|face|skin)s?\b,
        hives, limping, stinging, tingl, fuse\b, breaker, too hot, hot plastic,
        fire\b, flame, smok, spark, explod, blew up, melt, scorch, fumes, overheat,
        electrocut, electric shock, (a|got|gave \w+) shock, zapped, unsafe, danger,
        hazard, herid, quem[aóe], fuego, humo\b, sangr, bless[éu], brûl, feu\b, fumée,
        verletz, verbr[ae]nn, feuer, rauch, ferit, ustion, fuoco, fumo\b,
        me (suis coup|cort|he cort), geschnitten, notaufnahme, urgenc(es|ias)
    """,
    "a legal matter": r"""
        lawyer, solicitor, attorney, legal, court\b, sue\b, suing, lawsuit, police,
        small claims, trading standards, ombudsman, regulator, fraud, chargeback,
        consumer (protection|rights), gdpr, abogad, avocat, anwalt, avvocat, tribunal,
        a judge, magistrate, proceedings, breach of, authorities, gericht
    """,
    "a complaint": r"""
        complain, manager, supervisor, rude, insult, harass, discriminat, racis,
        swore, (real|actual) (person|human), (speak|talk) to (a|some), queja,
        plainte, beschwer, reclam, réclam, head office
    """,
    "a change to the account": r"""
        password, hacked, unsubscribe, mailing list, new address, (my|personal) data,
        my new (e-?mail|name|phone|number), log ?in\b,
        (clos|delet|chang|updat|eras|merg|remov|cancel)\w* (\S+ ){0,4}(account|address),
        (chang|updat)\w* (my|the) (e-?mail|name|phone|card)
    """,
}


def needs_a_person(text: str) -> str | None:
    """What the ticket seems to be about, if that is for a person. Otherwise None."""
    text = " ".join(text.casefold().split())
    for matter, signs in SIGNS.items():
        for sign in re.split(r",\s+", signs.strip()):
            if found := re.search(rf"\b{sign}\w*", text):
                return f'It may be {matter}: it says "{found[0]}".'
    return None
