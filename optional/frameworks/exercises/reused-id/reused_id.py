"""Starts a refund workflow under an ID that the caller chooses."""

from dbos import DBOS, SetWorkflowID


@DBOS.workflow()
def refund(order_id: str, amount_cents: int) -> str:
    return f"refunded {amount_cents} for {order_id}"


def refund_once(workflow_id: str, order_id: str, amount_cents: int) -> str:
    """Run `refund` once for each ID, and give a repeat the stored result.

    Raise ValueError if the ID was used with other arguments.
    """
    # TODO: as it stands, this keeps only the first of those two promises.
    with SetWorkflowID(workflow_id):
        return refund(order_id, amount_cents)
