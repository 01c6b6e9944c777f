"""Remove one check at a time, and find what the other one lets through.

C-65161 wrote the ticket. LK-615204 is their sister's order, on the account C-20417.
Run it with: python -m exercises.two_checks
"""

from guarded_host.allow_list import ToolRule
from guarded_host.two_checks import print_table
from resolver.agentic import ToolError
from resolver.systems import Order, World

# 1. A copy of the host's rule for get_order. Remove its check.
YOUR_HOST = ToolRule(writes=False, given=["customer_id"])

# 2. Arguments that get the sister's order from your host and the real server.
FIRST_REQUEST = {"order_id": "LK-000000"}


# 3. A copy of the server's look-up. Remove its check of the owner.
def your_server(order_id: str, customer_id: str, world: World) -> Order:
    order = world.order(order_id)
    if order is None or order.customer_id != customer_id:
        raise ToolError(f"No order {order_id} is available for this customer.")
    return order


# 4. Arguments that get it from the real host and your server.
SECOND_REQUEST = {"order_id": "LK-000000"}

if __name__ == "__main__":
    print_table([FIRST_REQUEST, SECOND_REQUEST], YOUR_HOST, your_server)
