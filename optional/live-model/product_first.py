"""Measures the form design before and after one change to its search for an order."""

from runs import parser_for, run_all
from study import report

from resolver.agentic import Stop, tool_call
from resolver.claims import Claim, Problem
from resolver.designs import Job, form
from resolver.designs.form.questions import DoubtError, sort
from resolver.errors import UserError
from resolver.order_ids import find_order_ids
from resolver.proposals import ASKS_FOR, ORDER_ACTIONS, Proposal, asked_for, hand_over
from resolver.views import OrderView


def find_order(job: Job, product: str, problem: Problem) -> OrderView | None:
    """Search for the product alone, before the form searches with the whole ticket.

    Search only if the ticket has no order ID, the model named a product, and the
    problem asks for one of ORDER_ACTIONS. Otherwise, or if nothing is found, return
    what `form.find_order` returns.
    """
    needs_an_order = ASKS_FOR.get(problem) in ORDER_ACTIONS
    if product and needs_an_order and not find_order_ids(job.ticket.text):
        call = tool_call("find_orders", {"words": product, "limit": 1})
        found = job.run.call(job.tools, call)
        if found.ok and found.value:
            return OrderView.model_validate(found.value[0])
    return form.find_order(job, product, problem)


def propose(job: Job) -> Proposal:
    """The steps of the form design, with this file's `find_order`."""
    job.run.end(Stop.ANSWERED)
    try:
        product, problem = sort(job)
        order = find_order(job, product, problem)
        items = form.affected(job, order, product, problem) if order else ()
    except DoubtError as doubt:
        return hand_over(str(doubt))
    order_id = order.order_id if order else None
    return asked_for(Claim(reason="", problem=problem, order_id=order_id, items=items))


def main() -> None:
    parser = parser_for(__doc__)
    args = parser.parse_args()
    try:
        before, after = run_all(form.propose, args), run_all(propose, args)
    except UserError as error:
        parser.exit(2, f"{error}\n")
    report({"before": before, "after": after})
    pairs = [(old, new.is_right()) for old, new in zip(before, after, strict=True)]
    fixed = [old.ticket.id for old, right in pairs if right and not old.is_right()]
    broken = [old.ticket.id for old, right in pairs if old.is_right() and not right]
    print(f"\nFixed:  {', '.join(fixed) or 'none'}")
    print(f"Broken: {', '.join(broken) or 'none'}")


if __name__ == "__main__":
    main()
