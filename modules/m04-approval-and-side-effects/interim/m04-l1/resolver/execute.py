"""The only code that writes to the shop. No model can call it."""

from datetime import datetime

from resolver.approval import Case, approval_problem
from resolver.review import objection
from resolver.systems import Change, ShopError, World


class BlockedError(Exception):
    """The change was not made, and trying again will not help."""


def change_for(case: Case) -> Change:
    """The exact write that approving this case allows."""
    action, order_id, amount_cents = case.proposal.effect()
    if order_id is None:
        note = f"{case.proposal}: {case.proposal.reason}"
        return Change("", "ticket_note", text=note)
    return Change("", action, order_id, amount_cents)


def reason_not_to(case: Case, world: World, now: datetime) -> str | None:
    """The order may have changed since the proposal, so everything is checked again."""
    return approval_problem(case, now) or objection(
        case.proposal, case.customer_id, world
    )


def execute(case: Case, world: World, now: datetime) -> Change:
    """Make the approved change, and try once more if the shop does not answer."""
    if problem := reason_not_to(case, world, now):
        raise BlockedError(problem)
    try:
        try:
            return world.write(change_for(case))
        except TimeoutError:
            return world.write(change_for(case))
    except ShopError as error:
        raise BlockedError(str(error)) from error
