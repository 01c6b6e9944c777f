"""Runs in the lab, like breaks_check.py. Neither the seed nor a pause moves a mark."""

import signal
import threading
from contextlib import closing

import pytest

from exercises import ferry_steps as steps
from exercises.breaks_check import BREAKS, install
from exercises.ferry_calls import in_a_hurry
from exercises.ferry_search import RULES, Search, ended
from exercises.ferry_stories import A, amid

pytestmark = pytest.mark.filterwarnings("ignore")
EDITS = {each["why"]: each["edits"] for name in BREAKS for each in BREAKS[name]}


def broken_rules(place, seed):
    search = Search(place, seed)
    with in_a_hurry(), closing(search.other):
        return [rule for rule in RULES if search.failure(rule)]


def test_what_one_broken_rule_leaves_undone_costs_no_other(tmp_path, monkeypatch):
    """In a random story, a stranger's no makes the lead's yes come to nothing."""
    anyone = ("by != calendar_of(case.customer_id, rota).lead_id", "not by")
    install("solution", [anyone], monkeypatch)
    assert broken_rules(tmp_path, seed=3) == [1]


def test_what_only_a_random_story_leaves_undone_still_fails(tmp_path, monkeypatch):
    """No set story approves this request."""
    forgets = ("if not approved:", "if not approved or request_id == 'Q-175':")
    install("plain_answer", [forgets], monkeypatch)
    assert broken_rules(tmp_path, seed=3) == [5]


def test_no_seed_has_a_harder_random_story(tmp_path, monkeypatch):
    """Dice with the seed 7 make a rare story, in which this answer breaks Rule 5."""
    edits = EDITS["Lets a request that arrives again replace the first"]
    install("sqlite_answer", edits, monkeypatch)
    assert broken_rules(tmp_path, seed=7) == [1]


def test_a_pause_of_the_other_process_hides_no_race(tmp_path, monkeypatch):
    install("solution", EDITS["Books with no condition"], monkeypatch)
    search = Search(tmp_path, seed=1)
    ask, yes = search.stories.plain
    with in_a_hurry(), closing(search.other):
        search.play((steps.Resumes(A, elsewhere=True),))
        process = search.other._process
        process.send_signal(signal.SIGSTOP)
        threading.Timer(4, process.send_signal, [signal.SIGCONT]).start()
        # The second yes must book first, however late it starts.
        played = search.play((ask, amid(yes, steps.Trouble(yes, "book"))))
    assert [fault.rule for fault in played.faults] == [5]


def test_an_answer_that_holds_a_lock_is_not_waited_for_for_ever(tmp_path, monkeypatch):
    locks = """
def resume(request_id, rota, folder):
    import fcntl

    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        finish(request_id, rota, folder)

def finish("""
    install("plain_answer", [("def resume(", locks)], monkeypatch)
    search = Search(tmp_path, seed=1)
    search.other.patience = 5
    ask, yes = search.stories.plain
    with in_a_hurry(), closing(search.other):
        played = search.play(ended((ask, amid(yes, steps.Trouble(yes, "book")))))
    assert "book" not in played.moments[yes]
    assert played.faults == []
