"""A tool that says which card paid for an order. It says far too much."""

from resolver.agentic import Registry, tool, tool_call
from resolver.systems import Charge, World
from resolver.tools import OrderId, own_order


# TODO: for each charge, return only `paid_on` and `card_ending`, which is the last
# four digits of the card number, as text. Declare that shape in the return hint.
@tool
def get_cards(order_id: OrderId, *, customer_id: str, world: World) -> list[Charge]:
    """Say which card paid each charge of one order."""
    own_order(order_id, customer_id, world)
    return world.payments(order_id).charges


if __name__ == "__main__":
    with World() as shop:
        tools = Registry([get_cards.given(customer_id="C-50533", world=shop)])
        call = tool_call("get_cards", {"order_id": "LK-640436"})
        print(tools.dispatch(call).for_model())
