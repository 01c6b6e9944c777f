"""The result contract: only declared fields reach a model, and never too many."""

import json
from dataclasses import asdict, make_dataclass, replace

from resolver.agentic import Registry, tool, tool_call
from resolver.agentic.size import MAX_RESULT_CHARS
from resolver.systems import Customer
from resolver.tools import read_tools, run_read
from resolver.views import CustomerView

CUSTOMER, ORDER = "C-50533", "LK-640436"


def test_private_fields_never_reach_a_model(world):
    customer = world.customer(CUSTOMER)
    private = [customer.email, customer.phone, customer.staff_note]
    private += [world.order(ORDER).address, world.shipment(ORDER).driver_phone]
    private += [world.payments(ORDER).charges[0].card_number]
    results = [run_read("get_customer", {}, CUSTOMER, world)]
    for name in ("get_order", "get_payments", "get_shipment"):
        results.append(run_read(name, {"order_id": ORDER}, CUSTOMER, world))
    assert all(result.ok for result in results)
    shown = "".join(result.for_model() for result in results)
    assert [value for value in private if value in shown] == []


def test_the_return_hint_decides_what_leaves_a_tool():
    @tool
    def careless() -> CustomerView:
        """Return the whole record."""
        return Customer("C-1", "Sam", "2024-01-01", "sam@example.com", "555", "Rude.")

    result = Registry([careless]).dispatch(tool_call("careless", {}))
    assert result.value == {"name": "Sam", "member_since": "2024-01-01"}


def test_a_field_that_the_shop_adds_to_any_record_stays_hidden(world):
    def with_secret(record):
        wider = make_dataclass("Wider", ["secret"], bases=(type(record),), frozen=True)
        return wider(**asdict(record), secret="cost price")

    order, passages = world.order(ORDER), world.passages()
    world.order = lambda _: replace(order, items=[*map(with_secret, order.items)])
    world.passages = lambda: [*map(with_secret, passages)]
    calls = {"get_order": {"order_id": ORDER}, "search_policy": {"query": "gift"}}
    for name, arguments in calls.items():
        result = run_read(name, arguments, CUSTOMER, world)
        assert result.value and "cost price" not in result.for_model()


def test_a_long_result_is_cut_to_valid_json_that_says_so(world):
    result = run_read("get_order", {"order_id": "LK-700001"}, "C-70001", world)
    assert len(result.for_model()) <= MAX_RESULT_CHARS
    shown = json.loads(result.for_model())
    assert shown["truncated"] is True
    assert shown["result"]["total_cents"] == world.order("LK-700001").total_cents


def test_an_empty_result_is_still_a_message():
    @tool
    def find_nobody() -> list[CustomerView]:
        """Search, and find no match."""
        return []

    result = Registry([find_nobody]).dispatch(tool_call("find_nobody", {}))
    assert result.for_model() == '{"ok":true,"result":[]}'


def test_no_read_tool_is_marked_as_a_write(world):
    assert [each.name for each in read_tools(CUSTOMER, world) if each.writes] == []
