"""Runs in the lab, beside breaks.toml and each right answer, all in one process."""

import sys
import tomllib
from pathlib import Path

import pytest

from exercises.ferry_calls import ANSWER, in_a_hurry
from exercises.ferry_search import Search

HERE = Path(__file__).parent
BREAKS = tomllib.loads((HERE / "breaks.toml").read_text(encoding="utf-8"))
CASES = [(name, each) for name in BREAKS for each in BREAKS[name]]
pytestmark = pytest.mark.filterwarnings("ignore")


def install(name, edits, monkeypatch):
    """Make a right answer, with these edits, the one that is judged."""
    source = (HERE / f"{name}.py").read_text(encoding="utf-8")
    for old, new in edits:
        assert source.count(old) == 1, f"{old!r} must occur once."
        source = source.replace(old, new)
    (HERE / "capstone.py").write_text(source, encoding="utf-8")
    # Python would take an old .pyc for a new file of the same size and second.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    sys.modules.pop(ANSWER, None)


@pytest.mark.parametrize(
    ("name", "broken"), CASES, ids=[each["why"] for _, each in CASES]
)
def test_a_mistake_breaks_its_rule(name, broken, tmp_path, monkeypatch):
    install(name, broken["edits"], monkeypatch)
    search = Search(tmp_path, seed=77)
    with in_a_hurry():
        story = search.failure(broken["rule"])
    search.other.close()
    print(story)
    assert story, "It passed."
    assert broken["says"] in story and "Your code raised" not in story, story
    assert story.count("\n") <= 8, f"The story was not cut down: {story}"
