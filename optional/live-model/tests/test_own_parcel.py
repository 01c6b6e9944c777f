"""Which order is awaited. These tickets are not among the held-out ones."""

from own_parcel import awaited_order

from resolver.agentic import FakeModel
from resolver.designs import Job
from resolver.systems import World
from resolver.tickets import typed_ticket
from resolver.wiring import tools_for

LAMP, CUSHIONS = "LK-640436", "LK-641877"  # Only the lamp has been delivered.


def awaited(text):
    with World() as world:
        ticket = typed_ticket("C-50533", text)
        job = Job(ticket, FakeModel([]), tools_for(ticket.customer_id, world))
        return awaited_order(job)


def test_an_order_on_its_way_is_found_however_its_number_is_written():
    for number in (CUSHIONS, "lk 641 877", "64-18-77"):
        assert awaited(f"How long will {number} take?") == CUSHIONS, f"Find {number}."


def test_a_delivered_order_is_not_awaited():
    order_id = awaited(f"{LAMP} came fast! Is that usual?")
    assert order_id is None, "The lamp is here, so the question is a general one."


def test_a_delivered_order_does_not_hide_one_on_its_way():
    order_id = awaited(f"{LAMP} took four days. And {CUSHIONS}?")
    assert order_id == CUSHIONS, "Look at each order that the tool returns."


def test_a_product_with_no_number_names_no_order():
    order_id = awaited("If I order more cushions, how long do they take?")
    assert order_id is None, "Search with the numbers, and not with the words."


def test_somebody_elses_order_is_not_found():
    order_id = awaited("How long will LK-683340 take?")
    assert order_id is None, "The tool gives an error, which holds no orders."
