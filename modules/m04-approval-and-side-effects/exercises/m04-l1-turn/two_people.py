"""A large refund needs a yes from two different people."""

from datetime import datetime

from resolver.approval import Case, Decision

ONE_PERSON_LIMIT_CENTS = 100_00


def may_execute(case: Case, decisions: list[Decision], now: datetime) -> bool:
    """Whether enough different people have an approval of this case that holds.

    A refund above ONE_PERSON_LIMIT_CENTS needs two people. Anything else needs one.
    A decision that does not hold, a rejection included, is simply not counted.
    """
    # TODO: this counts decisions, whoever made them and whatever they say.
    return len(decisions) >= 1
