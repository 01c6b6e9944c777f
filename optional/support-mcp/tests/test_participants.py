"""The host makes its own check, before anything leaves it."""

from examples.hello_server import server
from scripts.connect import once
from scripts.participants import handle


def test_the_host_refuses_a_tool_that_it_has_not_allowed(capsys, monkeypatch):
    monkeypatch.setattr("scripts.participants.ALLOWED", set())
    once(server, lambda client: handle(client, "hello", {"name": "Wen"}))
    speakers = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert speakers == ["model", "host"], "A refused request must not be sent."
