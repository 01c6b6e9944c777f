"""A "read" tool that writes, on the connection that the workers give their tools."""

from ports.shop import prepare_shop, shop_to_read
from resolver.systems import World


def get_status(order_id: str, world: World) -> str:
    """Get one order's status. Changes nothing."""
    world.add_ticket_note(f"lookup-{order_id}", "Someone looked at this order.")
    order = world.order(order_id)
    return order.status if order else "unknown"


if __name__ == "__main__":
    prepare_shop()
    with shop_to_read() as world:
        before = len(world.changes())
        try:
            print(get_status("LK-640436", world))
        except Exception as error:  # Each database has its own kind of error.
            print(f"The database said: {error}")
        print(f"New changes: {len(world.changes()) - before}")
