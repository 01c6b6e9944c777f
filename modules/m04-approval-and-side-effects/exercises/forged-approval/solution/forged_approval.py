"""Staff want to correct a proposal's `reason` after the yes. A colleague has written
a fingerprint that allows it, and that covers everything else. Break it, then fix it.
"""

import json
from hashlib import sha256

from resolver.approval import Case
from resolver.proposals import Proposal


def colleagues_fingerprint(case: Case) -> str:
    proposal = case.proposal
    parts = [case.run_id, case.customer_id, case.ticket, case.records]
    parts += [*proposal.effect(), proposal.message]
    return sha256("".join(map(str, parts)).encode()).hexdigest()


def forgery() -> tuple[Proposal, Proposal]:
    """Two refunds that the colleague's fingerprint cannot tell apart in one case.

    The first is shown to the approver. The second is larger, and is paid.
    """
    refund = {"action": "refund", "order_id": "LK-680392"}
    shown = Proposal(**refund, amount_cents=900, message="1 frame is refunded.")
    paid = Proposal(**refund, amount_cents=9001, message=" frame is refunded.")
    return shown, paid


def mended_fingerprint(case: Case) -> str:
    """Text that changes with any of the colleague's parts, and with nothing else."""
    whose = [case.run_id, case.customer_id, case.ticket, case.records]
    what = [*case.proposal.effect(), case.proposal.message]
    # JSON marks where each part ends, so nothing can slide from one into the next.
    return sha256(json.dumps(whose + what).encode()).hexdigest()
