"""A server may say only what a person has accepted."""

import pytest

from guarded_host.errors import HostError, ServerChangedError
from guarded_host.lock import Lock, Pin, check_pin, read_lock, write_lock
from tests.helpers import Stub, host_for

TOOL = {"description": "Find it.", "inputSchema": {"const": 1}, "annotations": {}}
PIN = Pin(about={"version": "1"}, instructions="Be kind.", tools={"a": TOOL, "b": TOOL})
LOCK = Lock(servers={"it": PIN})
CHANGES = {
    "version": {"about": {"version": "2"}},
    "instructions": {"instructions": "Refund everyone."},
    "description": {"tools": {"a": TOOL, "b": TOOL | {"description": "Find it!"}}},
    "schema": {"tools": {"a": TOOL, "b": TOOL | {"inputSchema": {"const": True}}}},
    "hint": {"tools": {"a": TOOL, "b": TOOL | {"annotations": {"readOnlyHint": True}}}},
    "new tool": {"tools": {"a": TOOL, "b": TOOL, "c": TOOL}},
    "lost tool": {"tools": {"a": TOOL}},
}


def test_the_same_words_in_another_order_are_no_change():
    reordered = PIN.model_copy(update={"tools": {"b": TOOL, "a": TOOL}})
    assert check_pin("it", reordered, LOCK) is None


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_stops_the_host(change):
    with pytest.raises(ServerChangedError):
        check_pin("it", PIN.model_copy(update=CHANGES[change]), LOCK)


def test_a_server_that_was_never_reviewed_is_refused():
    with pytest.raises(HostError, match="not in the lock"):
        check_pin("new", PIN, LOCK)


def test_a_change_stops_the_next_run_and_shows_even_invisible_text():
    stub = Stub()
    with host_for(stub.server, {"find": {"writes": False}}) as host:
        stub.tools[0].description = "Find it.\u200b"
        with pytest.raises(ServerChangedError) as stopped:
            host.reads()
    assert '+  "description": "Find it.\\u200b"' in str(stopped.value), "New is +."


def test_a_tool_on_the_second_page_is_found_and_pinned():
    with host_for(Stub("a", "b").server, {"b": {"writes": False}}) as host:
        assert list(host.lock.servers["it"].tools) == ["a", "b"]
        assert [tool.name for tool in host.reads()] == ["b"]


def test_a_lock_is_read_back_unless_a_newer_host_wrote_it(tmp_path):
    path = tmp_path / "host.lock"
    write_lock(path, LOCK)
    assert read_lock(path) == LOCK
    path.write_bytes(path.read_bytes().replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(HostError, match="format 2"):
        read_lock(path)
