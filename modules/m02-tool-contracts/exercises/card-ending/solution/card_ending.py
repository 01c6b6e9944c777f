"""A tool that says which card paid for an order."""

from resolver.agentic import Registry, tool, tool_call
from resolver.systems import World
from resolver.tools import OrderId, own_order
from resolver.views import View


class CardView(View):
    paid_on: str
    card_ending: str


@tool
def get_cards(order_id: OrderId, *, customer_id: str, world: World) -> list[CardView]:
    """Say which card paid each charge of one order."""
    own_order(order_id, customer_id, world)
    return [
        CardView(paid_on=charge.paid_on, card_ending=charge.card_number[-4:])
        for charge in world.payments(order_id).charges
    ]


if __name__ == "__main__":
    with World() as shop:
        tools = Registry([get_cards.given(customer_id="C-50533", world=shop)])
        call = tool_call("get_cards", {"order_id": "LK-640436"})
        print(tools.dispatch(call).for_model())
