"""One run makes two writes: a refund, and a note that tells the support team."""

from uuid import uuid4

from resolver.systems import World


def refund_and_note(run_id: str, order_id: str, cents: int, world: World) -> None:
    """Make both writes once for this run, however often this is called.

    A TimeoutError goes to the caller, who may call again from another process.
    """
    # TODO: every write has an operation ID, yet a retry pays twice. Why?
    world.refund(str(uuid4()), order_id, cents)
    world.add_ticket_note(str(uuid4()), f"Refunded {cents} cents on {order_id}.")
