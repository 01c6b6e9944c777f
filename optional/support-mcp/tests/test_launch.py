"""A server gives the same answer in process and as a child, and learns no secrets."""

import sys

import pytest
from examples.hello_server import server
from scripts.connect import call, text_of
from scripts.launch import child


@pytest.mark.parametrize("where", ["in process", "as a child"])
def test_the_server_greets_the_same_way(where, monkeypatch, tmp_path):
    monkeypatch.setenv("GREETING", "Bonjour")
    monkeypatch.chdir(tmp_path)  # A host may be started from any folder.
    if where == "in process":
        target = server
    else:
        target = child("examples.hello_server", pass_on=["GREETING"])
        assert target.cwd, "The child must start in LAB, wherever the host starts."
    answer = text_of(call(target, "hello", {"name": "Amira"}))
    assert answer == "Bonjour, Amira!", "A variable in pass_on must reach the child."


def test_a_child_cannot_read_a_variable_that_was_not_named(monkeypatch):
    monkeypatch.setenv("GREETING", "Bonjour")
    monkeypatch.setenv("PRACTICE_API_KEY", "not-a-real-key")
    nosy = child("examples.nosy_server", pass_on=["GREETING"])
    names = call(nosy, "variable_names", {}).structured_content["result"]
    leaked = "PRACTICE_API_KEY" in names
    assert not leaked, "Only the variables in pass_on may reach the child."


def test_a_variable_that_is_not_set_stays_unset(monkeypatch):
    monkeypatch.delenv("GREETING", raising=False)
    passed = list(child("examples.hello_server", pass_on=["GREETING"]).env or {})
    assert "GREETING" not in passed, "Leave out a name that the host has not set."


def test_the_child_runs_on_the_same_python_as_the_host():
    command = child("examples.hello_server").command
    assert command == sys.executable, "Use sys.executable: it has the SDK installed."
