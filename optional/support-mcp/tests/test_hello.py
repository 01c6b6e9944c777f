"""The smallest server, in process: no child and no pipes."""

from examples.hello_server import server
from scripts.connect import call, text_of


def test_the_server_greets_by_name(monkeypatch):
    monkeypatch.delenv("GREETING", raising=False)
    assert text_of(call(server, "hello", {"name": "Amira"})) == "Hello, Amira!"


def test_the_server_checks_arguments_whatever_the_host_allowed():
    assert call(server, "hello", {"name": 42}).is_error
