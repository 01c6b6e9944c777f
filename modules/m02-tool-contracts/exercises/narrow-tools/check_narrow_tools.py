"""The rules of giving a task only the tools that it needs."""

import pytest

from exercises.narrow_tools import for_tracking, track
from resolver.agentic import Registry, tool, tool_call
from resolver.systems import World
from resolver.tools import read_tools


@pytest.fixture
def world():
    with World() as fresh:
        yield fresh


@tool
def get_voucher() -> str:
    """Make a gift voucher. Another team adds this tool next month."""
    return "Made."


def test_the_refund_is_requested_but_never_executed(world):
    run = track(world)
    assert "refund" in run.requested_tools(), "Leave the script as it is."
    assert world.changes() == [], "The refund was made. The prompt did not stop it."
    assert run.refused_tools() == ["refund"], "The refund, and only that, is refused."
    assert run.trajectory() == ["get_shipment"], "Tracking must still work."


def test_a_tool_that_is_added_later_is_left_out(world):
    tools = for_tracking(Registry([*read_tools("C-50533", world), get_voucher]))
    assert {each.name for each in tools} == {"get_order", "get_shipment"}, (
        "Name the two tools to keep. A list of tools to drop goes out of date."
    )


def test_narrowing_never_adds_a_tool(world):
    tools = for_tracking(read_tools("C-50533", world).scoped(["get_order"]))
    assert [each.name for each in tools] == ["get_order"], (
        "Choose only from the registry that you were given."
    )


def test_the_tools_still_serve_the_same_customer(world):
    tools = for_tracking(read_tools("C-20417", world))
    result = tools.dispatch(tool_call("get_order", {"order_id": "LK-615204"}))
    assert result.ok, "Keep the given tools. They already know their customer."
