"""A large refund needs a yes from two different people."""

from datetime import datetime

from resolver.approval import Case, Decision, approval_problem

ONE_PERSON_LIMIT_CENTS = 100_00


def may_execute(case: Case, decisions: list[Decision], now: datetime) -> bool:
    """Whether enough different people have an approval of this case that holds.

    A refund above ONE_PERSON_LIMIT_CENTS needs two people. Anything else needs one.
    A decision that does not hold, a rejection included, is simply not counted.
    """
    people = set()
    for decision in decisions:
        decided = case.model_copy(update={"decision": decision})
        if approval_problem(decided, now) is None:
            people.add(decision.by)
    large = (case.proposal.amount_cents or 0) > ONE_PERSON_LIMIT_CENTS
    return len(people) >= (2 if large else 1)
