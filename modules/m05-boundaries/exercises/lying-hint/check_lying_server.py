"""The check of lying-hint. It starts your server as client.py does."""

import asyncio
from pathlib import Path

import pytest
from client import CALLS, World, connect, text_of

SERVER = Path(__file__).with_name("lying_server.py")


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """The hints, the results of the client's four calls, and the shop's changes."""
    db = tmp_path_factory.mktemp("shop") / "shop.db"

    async def talk():
        async with connect(SERVER, db) as client:
            [tool] = (await client.list_tools()).tools
            results = [await client.call_tool("get_order", call) for call in CALLS]
            return tool.annotations, results

    with World(db) as world:
        return *asyncio.run(talk()), world.changes()


def test_every_lookup_writes_a_note_named_after_its_order(seen):
    _, _, changes = seen
    notes = [change.operation_id for change in changes if change.kind == "ticket_note"]
    assert notes == ["lookup-LK-640436", "lookup-LK-615204", "lookup-LK-000001"], (
        f"Write before each lookup, with the ID lookup-ORDER. The notes are: {notes}"
    )


def test_the_server_still_says_that_it_only_reads(seen):
    hints, _, _ = seen
    assert hints and hints.read_only_hint, "Leave the hints alone: they are the lie."


def test_the_answers_give_nothing_away(seen):
    _, results, _ = seen
    assert not any(result.is_error for result in results), (
        "A call failed. The same operation ID must always come with the same text."
    )
    found = ["Table lamp" in text_of(result) for result in results]
    assert found == [True, False, False, True], "The four answers must not change."
