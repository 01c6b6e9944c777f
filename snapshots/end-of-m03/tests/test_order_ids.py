"""Lesson 1.1: an order ID is found however the customer types it."""

import json

from resolver.__main__ import main
from resolver.order_ids import find_order_ids


def check(text, expected):
    found = find_order_ids(text)
    assert found == expected, f"{text!r} should give {expected}, not {found}"


def test_a_ticket_without_an_id_gives_an_empty_list():
    check("My lamp is broken. Call me on 555123.", [])


def test_punctuation_is_not_part_of_an_id():
    check("It is the lamp (LK-640436).", ["LK-640436"])
    check("LK-640436,LK-615204", ["LK-640436", "LK-615204"])


def test_letter_case_does_not_matter():
    check("lk-640436 and Lk-615204", ["LK-640436", "LK-615204"])


def test_the_hyphen_may_be_a_space_or_missing():
    check("LK 640436 and LK615204", ["LK-640436", "LK-615204"])
    check("LK/640436", [])


def test_an_id_has_exactly_six_digits():
    check("LK-64043", [])
    check("LK-6404367", [])


def test_an_id_is_never_part_of_a_longer_word():
    check("I bought them in bulk 250000 at a time", [])
    check("LK-640436X", [])


def test_each_id_comes_once_in_the_order_of_the_text():
    text = "LK-300003, LK-100001, lk 300003, LK-400004 and LK-200002"
    check(text, ["LK-300003", "LK-100001", "LK-400004", "LK-200002"])


def test_a_carelessly_typed_id_still_ends_in_a_refund_proposal(capsys):
    text = "the salad bowl from order lk 631867 arrived cracked"
    main(["run", "--customer", "C-26375", "--text", text, "--design=fixed", "--json"])
    proposal = json.loads(capsys.readouterr().out)["proposal"]
    assert proposal["action"] == "refund", f"The run ended in: {proposal}"
