"""Starts a refund workflow under an ID that the caller chooses."""

from dbos import DBOS, SetWorkflowID


@DBOS.workflow()
def refund(order_id: str, amount_cents: int) -> str:
    return f"refunded {amount_cents} for {order_id}"


def refund_once(workflow_id: str, order_id: str, amount_cents: int) -> str:
    """Run `refund` once for each ID, and give a repeat the stored result.

    Raise ValueError if the ID was used with other arguments.
    """
    with SetWorkflowID(workflow_id):
        result = refund(order_id, amount_cents)
    # Look afterwards: a look before could miss a caller who starts at the same moment.
    status = DBOS.get_workflow_status(workflow_id)
    if tuple(status.input["args"]) != (order_id, amount_cents):
        raise ValueError(f"{workflow_id} was used for a different refund")
    return result
