"""Measures the form design before and after one change: a second look at a question."""

from runs import parser_for, run_all
from study import report

from resolver.agentic import tool_call
from resolver.designs import Job, form
from resolver.designs.form.orders import bare_numbers
from resolver.errors import UserError
from resolver.proposals import Proposal


def awaited_order(job: Job) -> str | None:
    """The ID of the undelivered order whose number is in the ticket, or else None.

    Ask the tool `find_orders`, with `bare_numbers` of the ticket as its words. Only an
    order that it returns counts, and only if it has no `delivered_on`.
    """
    call = tool_call("find_orders", {"words": bare_numbers(job.ticket.text)})
    found = job.run.call(job.tools, call)
    orders = found.value if found.ok else []
    return next((o["order_id"] for o in orders if not o.get("delivered_on")), None)


def propose(job: Job) -> Proposal:
    """The form design. But whoever names a parcel does not want the usual times."""
    proposal = form.propose(job)
    if proposal.problem == "delivery_times" and (order_id := awaited_order(job)):
        return proposal.but(problem="not_arrived", order_id=order_id)
    return proposal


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
