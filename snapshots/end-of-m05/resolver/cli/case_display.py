"""Shows a person the evidence and the exact change that they are deciding on."""

from resolver.approval import Case, Stage
from resolver.checkpoints import has_landed
from resolver.cli.output import print_json
from resolver.display import say
from resolver.execute import change_for
from resolver.money import dollars
from resolver.storage.upgrade import without_models_words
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
    Stage.DONE: "See the result with: python -m resolver changes (and outbox)",
}


def describe(change: Change) -> str:
    if change.order_id is None:
        return f'{change.kind} "{change.text}"'
    amount = f" {dollars(change.amount_cents)}" if change.amount_cents else ""
    items = ", ".join(f"{n} x {name}" for name, n in sorted(change.items.items()))
    return f"{change.kind}{amount} for {change.order_id}{items and f' ({items})'}"


def evidence(case: Case, world: World) -> list[str]:
    """What the shop's records say now. None of it is in the model's words."""
    order = world.statement(case.proposal.order_id or "")
    if order is None or order["customer_id"] != case.customer_id:
        return ["No order is involved."]
    promised = order["promised_on"] and f"promised for {order['promised_on']}"
    day = order["delivered_on"] or promised or "not sent"
    summary = (
        f"{order['order_id']} is {order['status']} ({day})."
        f" Paid {dollars(order['paid_cents'])},"
        f" refunded {dollars(order['refunded_cents'])}."
    )
    items = [f"{n} x {name} at {dollars(cents)}" for name, n, cents in order["items"]]
    made = [world.find_change(row[0]) for row in order["changes"]]
    done = [f"{each.operation_id}: {describe(each)}" for each in made if each]
    return [summary, *items, *done]


def print_case(case: Case, world: World, with_message: bool = False) -> None:
    summary, *items = evidence(case, world)
    say(summary, label="Records:   ")
    for item in items:
        say(item, label="           ")
    say(describe(change_for(case)), label="Change:    ")
    if with_message:
        say(case.proposal.message or "none", label="Message:   ")
    if case.repeat_of:
        say(f"{case.repeat_of} has sent this message already.", label="Not sent:  ")
    if without_models_words(case).proposal != case.proposal:
        say("A model wrote the message. Only --message sends it.", label="Warning:   ")
    waiting = case.stage is Stage.AWAITING_APPROVAL
    if waiting and (conflict := world.conflict(change_for(case))):
        say(f"The shop will refuse this: {conflict}.", label="Warning:   ")
    if case.decision:
        verdict = "approved" if case.decision.approved else "rejected"
        say(f"{verdict} by {case.decision.by}", label="Decision:  ")
    detail = f" ({case.detail})" if case.detail else ""
    say(f"{case.stage}{detail}", label="Stage:     ")
    if case.stage is Stage.BLOCKED:
        advice = blocked_advice(case, world, "python -m resolver resume {run_id}")
    else:
        advice = NEXT[case.stage]
    print("\n" + advice.format(run_id=case.run_id))


def blocked_advice(case: Case, world: World, resume: str) -> str:
    """What became of a blocked case's write, and what to do now."""
    if has_landed(case, world):
        return f"Its write has landed after all. To finish it: {resume}"
    # The shop tests a write's conditions itself, so one with a conflict cannot land.
    if not case.first_attempt and not world.conflict(change_for(case)):
        return (
            "This run will send no more writes. An earlier one can still land.\n"
            f"To ask the shop again: {resume}"
        )
    if world.settled_by(case.ticket):
        return "This run changed nothing. Its ticket has been dealt with already."
    return "This run changed nothing. For a new proposal, run the ticket again."


def show_case(case: Case, world: World, as_json: bool) -> None:
    if as_json:
        print_json(case.model_dump(mode="json"))
    else:
        say(f"Run {case.run_id} for {case.customer_id}")
        print_case(case, world, with_message=True)
