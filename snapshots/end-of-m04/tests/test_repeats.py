"""One claim is paid once, in whatever words it comes back."""

import pytest

from resolver.agentic import tool_call
from resolver.claims import ItemCount
from resolver.designs import Job
from resolver.proposals import Proposal
from resolver.systems import Change, ShopError
from resolver.tickets import typed_ticket
from resolver.wiring import tools_for
from resolver.workflow import resolve

TOWELS, BEDDING, CHARGED_TWICE = "LK-646564", "LK-680392", "LK-641416"


def towels(operation_id, count):
    """The order has four. One cent each leaves the balance out of it."""
    return Change(operation_id, "refund", TOWELS, count, items={"Bath towel": count})


def claim(world, order_id, name):
    """What the workflow proposes when a model says that one such item is damaged."""

    def design(job):
        job.run.call(job.tools, tool_call("get_order", {"order_id": order_id}))
        items = (ItemCount(name=name, quantity=1),)
        return Proposal(
            action="refund", order_id=order_id, problem="damaged", items=items
        )

    customer_id = world.order(order_id).customer_id
    ticket = typed_ticket(customer_id, "It came broken.")
    return resolve(Job(ticket, None, tools_for(customer_id, world)), design, world)


def test_the_shop_refunds_an_item_no_more_often_than_it_was_bought(world):
    made = [world.write(towels("a", 3)), world.write(towels("b", 1))]
    with pytest.raises(ShopError, match="Bath towel"):
        world.write(towels("c", 1))
    assert world.changes() == made


def test_a_further_claim_on_an_item_goes_to_a_person_who_sees_the_refund(world):
    world.write(claim(world, TOWELS, "towel").change("op-1"))
    again = claim(world, TOWELS, "towel")
    assert (again.action, again.order_id) == ("escalate", TOWELS)
    assert "op-1 paid $22.00 for 1 x Bath towel" in again.reason


def test_a_claim_on_another_item_of_the_order_is_paid(world):
    world.write(claim(world, BEDDING, "frame").change("op-1"))
    assert claim(world, BEDDING, "cushion").effect() == ("refund", BEDDING, 2800)


def test_a_refund_that_names_no_item_may_have_been_for_any(world):
    world.refund("by-phone", BEDDING, 1800)
    assert claim(world, BEDDING, "cushion").action == "escalate"


def test_giving_back_an_extra_charge_covers_no_item(world):
    world.refund("the-extra-charge", CHARGED_TWICE, 5900)
    assert claim(world, CHARGED_TWICE, "pan").amount_cents == 5900
