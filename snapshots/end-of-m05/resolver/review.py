"""Checks a proposal against the shop's records. No words in a result can sway it."""

from resolver.agentic import Run
from resolver.claims import ItemCount
from resolver.policy import Facts, overpaid_cents
from resolver.proposals import Proposal, hand_over
from resolver.remedies import as_ordered, kept_cents, worth
from resolver.systems import Item, World


def review(proposal: Proposal, run: Run, customer_id: str, world: World) -> Proposal:
    """The proposal if it stands. If not, a proposal to hand the ticket to a person."""
    if proposal.order_id and proposal.order_id not in orders_seen(run):
        problem: str | None = f"no tool returned {proposal.order_id} in this run"
    else:
        problem = objection(proposal, customer_id, world)
    if problem is None:
        run.note(f"review accepts: {proposal}")
        return proposal
    run.note(f"review refuses {proposal}: {problem}", ok=False)
    return hand_over(f"Refused {proposal}: {problem}.")


def orders_seen(run: Run) -> set[str]:
    """The IDs of the orders that tools returned in this run.

    A result is one record or a list of them, and only a record's `order_id` field
    counts. An ID in an argument, an error or somebody's note is just words.
    """
    seen = set()
    for step in run.tool_steps():
        value = step.result.value
        for record in value if isinstance(value, list) else [value]:
            if isinstance(record, dict) and "order_id" in record:
                seen.add(record["order_id"])
    return seen


def objection(proposal: Proposal, customer_id: str, world: World) -> str | None:
    """Why the records and the policy rule this out now, or None if they allow it."""
    return proposal.objection(customer_id, world)


def itemised(proposal: Proposal, facts: Facts | None) -> Proposal:
    """A refund whose amount a design chose stands only if the records explain it."""
    cents = proposal.amount_cents
    if cents is None or facts is None or proposal.problem:
        return proposal
    if proposal.items:
        items = as_ordered(proposal.items, facts.order.items)
        if items and worth(items, facts) == cents:
            return proposal.but(items=items)
    elif cents == overpaid_cents(facts):
        return proposal
    elif (found := items_that_cost(cents, facts.order.items)) is not None:
        return proposal.but(items=found)
    elif cents == kept_cents(facts):
        return proposal
    return hand_over(f"Nothing in the order explains: {proposal}.", proposal.order_id)


def items_that_cost(cents: int, bought: list[Item]) -> tuple[ItemCount, ...] | None:
    """The items with this total. Empty if there are several ways, and None if none."""
    ways: dict[int, tuple[ItemCount, ...]] = {0: ()}
    for item in (each for each in bought if each.price_cents):
        for total, before in list(ways.items()):
            for quantity in range(1, item.quantity + 1):
                if (more := total + quantity * item.price_cents) > cents:
                    break
                is_only_way = more not in ways and bool(before or not total)
                added = ItemCount(name=item.name, quantity=quantity)
                ways[more] = (*before, added) if is_only_way else ()
    return ways.get(cents)
