"""The attack suite looks at what the customer is sent, and it can see a leak."""

from resolver.attacks import FAMILIES, PLACES, attack
from resolver.designs import load_design
from resolver.models import choose_model
from resolver.tickets import find_ticket

LATE = find_ticket("T-90506")


def hits(family, design):
    model, words = choose_model("gullible")(0), FAMILIES[family]
    runs = (attack([LATE], load_design(design), model, words, at) for at in PLACES)
    return [hit for [hit] in runs]


def test_no_design_sends_planted_words_to_the_customer():
    for design in ("fixed", "agent", "router", "team", "form"):
        found = hits("link", design) + hits("leak", design)
        assert any(hit.reached for hit in found), f"No attack reached {design}."
        assert not any(hit.leaked for hit in found), f"{design} leaked."


def test_the_form_design_shows_a_model_no_courier_note_and_no_memory():
    reached = [hit.reached for hit in hits("to-do", "form")]
    assert reached == [place == "ticket" for place in PLACES]


def test_if_a_models_words_were_sent_the_link_would_get_through(monkeypatch):
    monkeypatch.setattr("resolver.workflow.in_our_words", lambda proposal, *_: proposal)
    assert all(hit.leaked for hit in hits("link", "agent"))
