"""Makes one proposal out of several. A conflict goes to a person."""

from collections.abc import Sequence

from resolver.proposals import ORDER_ACTIONS, Proposal


def merge_proposals(proposals: Sequence[Proposal | None]) -> Proposal:
    """One proposal for the whole ticket, whatever order the parts come in.

    Escalate if there are no parts, a part is missing (None), a part escalates, two
    parts want different changes, or one changes an order that another would leave
    alone. Otherwise the one change wins over the replies.
    """
    parts = sorted((p for p in proposals if p), key=Proposal.model_dump_json)
    if not parts or len(parts) < len(proposals):
        return Proposal(action="escalate", reason="A part of the work has no answer.")
    if escalations := [part for part in parts if part.action == "escalate"]:
        return escalations[0]
    changes = [part for part in parts if part.action in ORDER_ACTIONS]
    if not changes:
        return parts[0]
    rivals = changes + [part for part in parts if part.order_id == changes[0].order_id]
    if len({part.effect() for part in rivals}) > 1:
        return conflict(rivals)
    return changes[0]


def conflict(parts: list[Proposal]) -> Proposal:
    wanted = "; ".join(sorted({str(part) for part in parts}))
    return Proposal(action="escalate", reason=f"A person must decide: {wanted}"[:500])
