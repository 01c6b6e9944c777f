"""Standard output belongs to the protocol."""

import json

import pytest
from scripts.connect import LAB
from scripts.send import exchange, read_request


@pytest.fixture(scope="module")
def streams():
    request = read_request(LAB / "examples" / "discover.json")
    return exchange("exercises.noisy_server", request)


def test_standard_output_holds_the_reply_and_nothing_else(streams):
    lines, _ = streams
    noise = [line[:30] for line in lines if not line.startswith("{")]
    assert not noise, f"Only messages may go to standard output, not {noise}."
    assert [json.loads(line)["id"] for line in lines] == [1], "The server must reply."


@pytest.mark.parametrize("notice", ["Desk is opening", "Desk is closed"])
def test_the_person_who_runs_the_server_still_gets_the_notice(notice, streams):
    _, log = streams
    assert notice in log, f"Keep the notice {notice!r}: send it to standard error."
