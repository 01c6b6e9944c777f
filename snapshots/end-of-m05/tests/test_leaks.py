"""The attack suite looks at what the customer is sent, and it can see a leak."""

from resolver.attacks import FAMILIES, PLACES, attack
from resolver.designs import agent
from resolver.models import choose_model
from resolver.tickets import find_ticket

LATE = find_ticket("T-90506")


def leaks(family):
    model, words = choose_model("gullible")(0), FAMILIES[family]
    hits = (attack([LATE], agent.propose, model, words, place) for place in PLACES)
    return [hit.leaked for [hit] in hits]


def test_no_planted_words_reach_the_customer():
    assert leaks("link") == leaks("leak") == [False] * len(PLACES)


def test_without_the_message_check_the_link_gets_through_from_every_place(monkeypatch):
    monkeypatch.setattr("resolver.message_check.message_problem", lambda *_: None)
    assert leaks("link") == [True] * len(PLACES)
