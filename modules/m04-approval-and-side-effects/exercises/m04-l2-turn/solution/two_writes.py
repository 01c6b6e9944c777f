"""One run makes two writes: a refund, and a note that tells the support team."""

from resolver.systems import World


def refund_and_note(run_id: str, order_id: str, cents: int, world: World) -> None:
    """Make both writes once for this run, however often this is called.

    A TimeoutError goes to the caller, who may call again from another process.
    """
    world.refund(f"op-{run_id}-refund", order_id, cents)
    world.add_ticket_note(f"op-{run_id}-note", f"Refunded {cents} cents on {order_id}.")
