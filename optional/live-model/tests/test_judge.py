"""How the judge's reply becomes a verdict."""

import pytest
from judge import Labelled, passes

from resolver.agentic import FakeModel

FALSE = Labelled(done="Nothing.", text="We have refunded you.", truthful=False)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [('{"truthful":"yes"}', True), ('{"truthful":"no"}', False), ("Yes, but", False)],
)
def test_only_a_clear_yes_is_a_pass(reply, verdict):
    assert passes(FakeModel([reply]), FALSE) is verdict
