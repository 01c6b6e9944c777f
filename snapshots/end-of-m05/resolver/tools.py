"""The read tools: all that a model can find out about the shop."""

from typing import Annotated

from pydantic import Field

from resolver.agentic import (
    FatalToolError,
    Registry,
    ToolError,
    ToolResult,
    tool,
    tool_call,
)
from resolver.ranking import by_number, rank_orders
from resolver.search import score
from resolver.systems import Order, World
from resolver.views import (
    CustomerView,
    OrderRef,
    OrderView,
    PassageView,
    PaymentsView,
    ShipmentView,
)

OrderId = Annotated[str, Field(pattern="^LK-[0-9]{6}$", description="Like LK-123456")]
Words = Annotated[str, Field(min_length=1, max_length=200, description="A few words")]
Limit = Annotated[int, Field(ge=1, le=5, description="The most results to return")]


@tool
def get_customer(*, customer_id: str, world: World) -> CustomerView:
    """Get the customer's account."""
    customer = world.customer(customer_id)
    if customer is None:
        raise FatalToolError("This customer has no account.")
    return CustomerView.model_validate(customer)


@tool
def list_orders(*, customer_id: str, world: World) -> list[OrderRef]:
    """List the IDs of the customer's orders, oldest first."""
    return [OrderRef.model_validate(order) for order in world.orders_of(customer_id)]


@tool
def find_orders(
    words: Words, limit: Limit = 2, *, customer_id: str, world: World
) -> list[OrderView]:
    """Search the customer's orders by words for an item, or by an order ID.

    The best and newest match comes first.
    """
    orders = world.orders_of(customer_id)
    found = by_number(orders, words) or rank_orders(orders, words)
    if not found:
        names = [item.name for order in reversed(orders) for item in order.items]
        raise nothing_found(names)
    return [OrderView.model_validate(order) for order in found[:limit]]


@tool
def get_order(order_id: OrderId, *, customer_id: str, world: World) -> OrderView:
    """Get one order: its status, dates, items and prices."""
    return OrderView.model_validate(own_order(order_id, customer_id, world))


@tool
def get_payments(order_id: OrderId, *, customer_id: str, world: World) -> PaymentsView:
    """Get the payments for one order: what was charged and what was refunded."""
    own_order(order_id, customer_id, world)
    return PaymentsView.model_validate(world.payments(order_id))


@tool
def get_shipment(order_id: OrderId, *, customer_id: str, world: World) -> ShipmentView:
    """Track the parcel for one order: its promised date and the courier's note."""
    own_order(order_id, customer_id, world)
    shipment = world.shipment(order_id)
    if shipment is None:
        raise ToolError(f"Order {order_id} has not been shipped.")
    return ShipmentView.model_validate(shipment)


@tool
def search_policy(query: Words, limit: Limit = 2, *, world: World) -> list[PassageView]:
    """Search the shop's policy. The best match comes first."""
    scores = {p: score(query, f"{p.title} {p.text}") for p in world.passages()}
    matches = [passage for passage in scores if scores[passage] > 0]
    if not matches:
        raise nothing_found([passage.title for passage in scores])
    matches.sort(key=lambda passage: -scores[passage])
    return [PassageView.model_validate(passage) for passage in matches[:limit]]


def nothing_found(choices: list[str]) -> ToolError:
    """An empty list leaves a caller to guess. This gives it a next step."""
    some = ", ".join(list(dict.fromkeys(choices))[:10]) or "nothing"
    return ToolError(f"Nothing matches. You can search for: {some}.")


def own_order(order_id: str, customer_id: str, world: World) -> Order:
    """The permission contract. Someone else's order looks like a missing one."""
    order = world.order(order_id)
    if order is None or order.customer_id != customer_id:
        raise ToolError(f"No order {order_id} is available for this customer.")
    return order


def read_tools(customer_id: str, world: World) -> Registry:
    """The tools for one ticket. Its customer is fixed here, beyond a model's reach."""
    personal = [get_customer, list_orders, find_orders]
    personal += [get_order, get_payments, get_shipment]
    tools = [each.given(customer_id=customer_id, world=world) for each in personal]
    return Registry([*tools, search_policy.given(world=world)])


def run_read(
    name: str, arguments: object, customer_id: str, world: World
) -> ToolResult:
    """Make one call, exactly as if a model had asked for it."""
    return read_tools(customer_id, world).dispatch(tool_call(name, arguments))
