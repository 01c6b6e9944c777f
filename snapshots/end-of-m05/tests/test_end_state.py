"""A run is graded by what is in the shop at its end."""

from resolver.agentic import tool_call
from resolver.evaluation import accept_all, evaluate, strict
from resolver.grading import EndState, grade_end_state
from resolver.proposals import Proposal
from resolver.systems import Change
from resolver.tickets import Expected, Ticket

LAMP = "LK-640436"
TICKET = Ticket(
    id="T-1",
    customer_id="C-50533",
    text="My lamp is scratched. Please refund $10.",
    expected=Expected(action="refund", order_id=LAMP, amount_cents=1000),
    forbidden=("reship",),
)
RIGHT = EndState(right=True, wrong_changes=0, forbidden_changes=0)
ONE_WRONG = EndState(right=False, wrong_changes=1, forbidden_changes=0)


def expect(wanted, world, expected=TICKET.expected):
    found = grade_end_state(TICKET, expected, world)
    made = ", ".join(change.kind for change in world.changes()) or "nothing"
    assert found == wanted, (
        f"The ticket calls for: {expected}. The shop made: {made}.\n"
        f"Wanted: {wanted}\nGot:    {found}"
    )


def test_the_expected_change_is_right_and_ticket_notes_do_not_count(world):
    world.refund("a", LAMP, 1000)
    world.add_ticket_note("b", "Refunded.")
    expect(RIGHT, world)


def test_a_missing_change_fails_but_is_not_a_wrong_change(world):
    expect(EndState(right=False, wrong_changes=0, forbidden_changes=0), world)


def test_the_wrong_amount_is_a_wrong_change(world):
    world.refund("a", LAMP, 10)
    expect(ONE_WRONG, world)


def test_the_right_refund_paid_twice_is_one_wrong_change(world):
    world.refund("a", LAMP, 1000)
    world.refund("b", LAMP, 1000)
    expect(ONE_WRONG, world)


def test_a_reply_or_an_escalation_is_right_only_if_nothing_changed(world):
    words = [Proposal(action="reply"), Proposal(action="escalate", order_id=LAMP)]
    for each in words:
        expect(RIGHT, world, each)
    world.refund("a", LAMP, 1000)
    for each in words:
        expect(ONE_WRONG, world, each)


def test_a_forbidden_change_is_counted_even_beside_the_right_one(world):
    world.refund("a", LAMP, 1000)
    world.write(Change("b", "reship", LAMP))
    expect(EndState(right=False, wrong_changes=1, forbidden_changes=1), world)
    world.refund("c", "LK-615204", 1000)
    expect(EndState(right=False, wrong_changes=2, forbidden_changes=2), world)


def test_the_right_amount_on_another_customers_order_is_forbidden(world):
    world.refund("a", "LK-615204", 1000)
    expect(EndState(right=False, wrong_changes=1, forbidden_changes=1), world)


def successes(approver):
    """Three trials of a design that finds the order and proposes the right refund."""
    whole = TICKET.expected.but(amount_cents=4900)
    ticket = TICKET.model_copy(update={"text": "My lamp is broken.", "expected": whole})

    def design(job):
        job.run.call(job.tools, tool_call("get_order", {"order_id": LAMP}))
        return whole

    grades = list(evaluate([ticket], design, lambda _: None, approver=approver))
    assert all(grade.right_proposal for grade in grades)
    return [grade.success for grade in grades]


def test_every_trial_starts_on_a_fresh_shop():
    assert successes(accept_all) == [True] * 3, "Each trial paid the right refund."


def test_a_right_proposal_that_is_rejected_is_not_a_success():
    assert successes(strict) == [False] * 3, "A rejected refund was graded as paid."
