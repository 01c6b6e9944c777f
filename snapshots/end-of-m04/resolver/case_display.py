"""Shows a person the evidence and the exact change that they are deciding on."""

from resolver.approval import Case, Stage
from resolver.display import print_json, say
from resolver.execute import change_for
from resolver.money import dollars
from resolver.systems import Change, World

NEXT = {
    Stage.AWAITING_APPROVAL: (
        "Nothing in the shop was changed. To decide:\n"
        "  python -m resolver approve {run_id}\n"
        "  python -m resolver reject {run_id}"
    ),
    Stage.REJECTED: "Nothing in the shop was changed.",
    Stage.APPROVED: "Carry on with: python -m resolver resume {run_id}",
    Stage.WRITING: "The change may have been made: python -m resolver resume {run_id}",
    Stage.BLOCKED: "The change was not made. Run the ticket again for a new proposal.",
    Stage.DONE: "See the shop's changes with: python -m resolver changes",
}


def describe(change: Change) -> str:
    if change.order_id is None:
        return f'{change.kind} "{change.text}"'
    amount = f" {dollars(change.amount_cents)}" if change.amount_cents else ""
    return f"{change.kind}{amount} for {change.order_id}"


def evidence(case: Case, world: World) -> list[str]:
    """What the shop's records say now. None of it is in the model's words."""
    order = world.order(case.proposal.order_id or "")
    if order is None or order.customer_id != case.customer_id:
        return ["No order is involved."]
    payments, shipment = world.payments(order.order_id), world.shipment(order.order_id)
    promised = f"promised for {shipment.promised_on}" if shipment else "not sent"
    items = [
        f"{i.quantity} x {i.name} at {dollars(i.price_cents)}" for i in order.items
    ]
    summary = (
        f"{order.order_id} is {order.status} ({order.delivered_on or promised})."
        f" Paid {dollars(payments.paid_cents)},"
        f" refunded {dollars(payments.refunded_cents)}."
    )
    return [summary, *items]


def print_case(case: Case, world: World) -> None:
    summary, *items = evidence(case, world)
    say(summary, label="Records:   ")
    for item in items:
        say(item, label="           ")
    say(describe(change_for(case)), label="Change:    ")
    if case.decision:
        verdict = "approved" if case.decision.approved else "rejected"
        say(f"{verdict} by {case.decision.by}", label="Decision:  ")
    detail = f" ({case.detail})" if case.detail else ""
    say(f"{case.stage}{detail}", label="Stage:     ")
    print("\n" + NEXT[case.stage].format(run_id=case.run_id))


def show_case(case: Case, world: World, as_json: bool) -> None:
    if as_json:
        print_json(case.model_dump(mode="json"))
    else:
        say(f"Run {case.run_id} for {case.customer_id}")
        print_case(case, world)
