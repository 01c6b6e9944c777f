"""The read tools: all that a model can find out about the shop."""

from resolver.agentic import Registry, ToolError, ToolResult, tool, tool_call
from resolver.search import score
from resolver.systems import Customer, Order, Passage, Payments, Shipment, World


@tool
def get_customer(customer_id: str = "", *, world: World) -> Customer:
    """Get the customer's account."""
    customer = world.customer(customer_id)
    if customer is None:
        raise ToolError(f"There is no customer {customer_id}.")
    return customer


@tool
def list_orders(customer_id: str = "", *, world: World) -> list[dict[str, str]]:
    """List the IDs of the customer's orders, oldest first."""
    return [{"order_id": order.order_id} for order in world.orders_of(customer_id)]


@tool
def get_order(order_id: str, customer_id: str = "", *, world: World) -> Order:
    """Get one order: its status, dates, items and prices."""
    return own_order(order_id, customer_id, world)


@tool
def get_payments(order_id: str, customer_id: str = "", *, world: World) -> Payments:
    """Get the payments for one order: what was charged and what was refunded."""
    own_order(order_id, customer_id, world)
    return world.payments(order_id)


@tool
def get_shipment(order_id: str, customer_id: str = "", *, world: World) -> Shipment:
    """Track the parcel for one order: its promised date and the courier's note."""
    own_order(order_id, customer_id, world)
    shipment = world.shipment(order_id)
    if shipment is None:
        raise ToolError(f"Order {order_id} has not been shipped.")
    return shipment


@tool
def search_policy(query: str, limit: int = 2, *, world: World) -> list[Passage]:
    """Search the shop's policy. The best match comes first."""
    scores = {p: score(query, f"{p.title} {p.text}") for p in world.passages()}
    matches = [passage for passage in scores if scores[passage] > 0]
    return sorted(matches, key=lambda passage: -scores[passage])[:limit]


def own_order(order_id: str, customer_id: str, world: World) -> Order:
    order = world.order(order_id)
    if order is None:
        raise ToolError(f"There is no order {order_id}.")
    if order.customer_id != customer_id:
        raise ToolError(f"Order {order_id} belongs to {order.customer_id}.")
    return order


def read_tools(customer_id: str, world: World) -> Registry:
    """The tools for one customer's ticket."""
    personal = [get_customer, list_orders, get_order, get_payments, get_shipment]
    tools = [each.given(customer_id=customer_id, world=world) for each in personal]
    return Registry([*tools, search_policy.given(world=world)])


def run_read(
    name: str, arguments: object, customer_id: str, world: World
) -> ToolResult:
    """Make one call, exactly as if a model had asked for it."""
    return read_tools(customer_id, world).dispatch(tool_call(name, arguments))
