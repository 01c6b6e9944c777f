"""Which order is found. These tickets are not among the held-out ones."""

from product_first import find_order

from resolver.agentic import FakeModel
from resolver.designs import Job
from resolver.systems import World
from resolver.tickets import typed_ticket
from resolver.wiring import tools_for

LAMP, CUSHIONS = "LK-640436", "LK-641877"  # The cushions are the newer order.


def found(text, product, problem="damaged"):
    with World() as world:
        ticket = typed_ticket("C-50533", text)
        job = Job(ticket, FakeModel([]), tools_for(ticket.customer_id, world))
        order = find_order(job, product, problem)
    return order and order.order_id


def test_the_product_counts_for_more_than_the_other_words():
    order_id = found("I love the velvet cushions, but the lamp broke.", "lamp")
    assert order_id == LAMP, "The ticket praises the cushions. It is about the lamp."


def test_an_order_id_in_the_ticket_still_comes_first():
    order_id = found(f"{LAMP} broke, and I had put it on a cushion.", "cushion")
    assert order_id == LAMP, "The customer named the order, so do not search."


def test_a_product_that_finds_nothing_leaves_the_search_to_the_form():
    order_id = found("The table lamp broke.", "light")
    assert order_id == LAMP, "No order has a light, but the ticket says table lamp."


def test_with_no_product_the_whole_ticket_is_searched():
    order_id = found("The table lamp broke.", "")
    assert order_id == LAMP, "An empty product says nothing about the order."


def test_a_general_question_is_about_no_order():
    order_id = found("Can you gift wrap a lamp?", "lamp", "gift_wrap")
    assert order_id is None, "A question about gift wrap needs no order."
