"""Lesson 3.2: tools that a forgetful, hasty caller can still use well."""

from dataclasses import replace

import pytest

from resolver.designs import Job, load_design
from resolver.models.practice import PracticeModel
from resolver.ranking import rank_orders
from resolver.systems import Item, Order
from resolver.tickets import typed_ticket
from resolver.tools import read_tools, run_read

BLANK = Order("", "shipped", "C-50533", "", None, "", 0, [], False, False)


def order(order_id, placed_on, *names):
    items = [Item(name, quantity=1, price_cents=1000) for name in names]
    return replace(BLANK, order_id=order_id, placed_on=placed_on, items=items)


def ids(orders):
    return [each.order_id for each in orders]


def test_among_equal_matches_the_newest_order_comes_first():
    orders = [
        order("middle", "2025-06-01", "Kettle"),
        order("new", "2026-03-01", "Kettle"),
        order("old", "2025-01-01", "Kettle"),
    ]
    ranked = ids(rank_orders(orders, "dented kettle"))
    assert ranked == ["new", "middle", "old"], f"The orders came as {ranked}."
    twins = [order(name, "2026-03-01", "Kettle") for name in ("one", "two")]
    assert len(rank_orders(twins, "kettle")) == 2, "Two orders of one day both count."


def test_a_better_match_beats_a_newer_order():
    orders = [order("old", "2025-01-01", "Milk jug"), order("new", "2026-03-01", "Jug")]
    ranked = ids(rank_orders(orders, "milk jug"))
    assert ranked == ["old", "new"], "Compare the scores first, and then the dates."


def test_one_good_match_beats_many_weak_ones():
    weak = order("weak", "2026-03-01", "Water jug", "Milk pan", "Jug lid")
    good = order("good", "2025-01-01", "Jug lid", "Milk jug")
    ranked = ids(rank_orders([weak, good], "milk jug"))
    assert ranked == ["good", "weak"], "An order scores as its best item, and no other."


def test_an_order_with_no_matching_item_is_left_out():
    ranked = rank_orders([order("mat", "2026-03-01", "Bath mat")], "kettle")
    assert ranked == [], "The model would take an unrelated order for a match."


def test_only_the_matching_items_are_returned_and_the_order_is_not_changed():
    whole = order("big", "2026-03-01", "Tray", "Milk jug", "Napkins", "Water jug")
    [found] = rank_orders([whole], "milk jug")
    names = sorted(item.name for item in found.items)
    assert names == ["Milk jug", "Water jug"], "Keep each item that scores above 0."
    assert len(whole.items) == 4, "The order that was passed in has been changed."
    assert replace(found, items=whole.items) == whole, "Only the items may differ."


def test_a_search_never_finds_another_customers_order(world):
    theirs = run_read("find_orders", {"words": "blanket"}, "C-20417", world)
    mine = run_read("find_orders", {"words": "blanket"}, "C-50533", world)
    assert theirs.value, "The owner of the blanket should find it."
    assert not mine.ok, "This customer has no blanket, so nothing may be found."


def test_a_search_that_finds_nothing_gives_a_next_step(world):
    result = run_read("find_orders", {"words": "pitcher"}, "C-50533", world)
    assert "Table lamp" in result.for_model(), "Say what could be searched for."


def test_a_search_takes_their_own_order_id_even_with_a_slip_in_it(world):
    for typed in ("LK-640436", "lk 640463", "LK-64043"):
        found = run_read("find_orders", {"words": typed}, "C-50533", world).value
        assert [each["order_id"] for each in found] == ["LK-640436"], typed
    theirs = run_read("find_orders", {"words": "LK-615204"}, "C-50533", world)
    assert not theirs.ok, "Another customer's order ID finds nothing."
    alike = run_read("find_orders", {"words": "LK-684135"}, "C-36651", world)
    assert not alike.ok, "Their LK-685413 is more than one slip away."


def test_a_search_is_bounded(world):
    def search(limit):
        arguments = {"words": "tray", "limit": limit}
        return run_read("find_orders", arguments, "C-53739", world)

    assert len(search(3).value or []) == 3, "This customer has many orders of trays."
    assert search(500).refused, "The model must not be able to ask for everything."


def test_the_host_can_reword_a_description(world):
    tools = read_tools("C-50533", world)
    before = {tool.name: tool.description for tool in tools}
    reworded = tools.described({"get_order": "Our own words."})
    after = {tool.name: tool.description for tool in reworded}
    assert after == {**before, "get_order": "Our own words."}, (
        "Only get_order has new words."
    )
    assert {tool.name: tool.description for tool in tools} == before, (
        "The first registry must stay as it was."
    )


def test_a_description_for_a_misspelled_tool_is_refused(world):
    with pytest.raises(ValueError, match="get_ordr"):
        read_tools("C-50533", world).described({"get_ordr": "Our own words."})
        pytest.fail("A description for get_ordr, which is no tool, was accepted.")


def test_the_agent_finds_the_new_kettle_without_opening_every_order(world):
    ticket = typed_ticket("C-66859", "The kettle arrived dented. A refund, please.")
    job = Job(ticket, PracticeModel(), read_tools(ticket.customer_id, world))
    proposal = load_design("agent")(job)
    assert proposal and proposal.order_id == "LK-662290", (
        f"The newer kettle is in LK-662290, but the proposal is: {proposal}."
    )
    offered = job.run.model_steps()[0].request.tools
    assert "list_orders" not in [schema["function"]["name"] for schema in offered], (
        "The agent must not be offered list_orders."
    )
