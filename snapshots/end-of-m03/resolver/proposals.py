"""A proposal: what a design thinks should happen. Making one changes nothing."""

from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from resolver import policy
from resolver.agentic import Run, Stop
from resolver.claims import Claim, ItemCount, Problem
from resolver.money import dollars
from resolver.systems import TODAY, World

Action = Literal["refund", "return_label", "reship", "reply", "escalate"]
ORDER_ACTIONS = ("refund", "return_label", "reship")  # These move money or goods.
MAX_MESSAGE_CHARS = 1000

# All that a reply can say. The last four are passages of the policy.
Topic = Literal[
    "too_late",
    "already_refunded",
    "no_extra_charge",
    "not_shipped",
    "on_its_way",
    "label_issued",
    "reshipped",
    "delivery_times",
    "opening_hours",
    "gift_wrap",
    "return_rules",
]
# What each problem asks for. Whether the records allow it is decided later.
ASKS_FOR: dict[Problem, Action] = {
    "damaged": "refund",
    "missing_item": "refund",
    "charged_twice": "refund",
    "wrong_item": "return_label",
    "changed_mind": "return_label",
    "not_arrived": "reship",
    "injury_or_danger": "escalate",
    "other": "escalate",
}
# A message is sent only after its change was made, so these are in the past tense.
STANDARD_MESSAGES = {
    "refund": "We are sorry for the trouble. We have refunded {amount} for {what}.",
    "return_label": "Thanks for writing. We have issued a return label for {what}.",
    "reship": "We are sorry for the long wait. We have sent {what} again.",
    "reply": "",  # Its words come from the records, in messages.py.
    "escalate": "We have passed your message to a person on our support team.",
}


def optional(default: object) -> Any:
    """A field that is left out of the JSON while it is empty."""
    return Field(default=default, exclude_if=lambda value: not value)


class Proposal(BaseModel):
    model_config = ConfigDict(frozen=True)

    action: Action
    order_id: str | None = Field(default=None, pattern=r"^LK-[0-9]{6}$")
    amount_cents: int | None = Field(default=None, gt=0, strict=True)
    reason: str = Field(default="", max_length=500)  # For the shop's staff.
    message: str = Field(default="", max_length=MAX_MESSAGE_CHARS)  # For the customer.
    problem: Problem | None = optional(None)
    items: tuple[ItemCount, ...] = optional(())  # What a refund is for.
    topic: Topic | None = optional(None)  # What a reply says.

    @model_validator(mode="after")
    def is_complete(self) -> Self:
        if self.action in ORDER_ACTIONS and self.order_id is None:
            raise ValueError(f"{self.action} needs an order_id")
        if self.action == "refund" and not (self.amount_cents or self.problem):
            raise ValueError("a refund needs amount_cents, or the problem")
        if self.action != "refund" and self.amount_cents:
            raise ValueError("only a refund has amount_cents")
        return self

    def effect(self) -> tuple[str, str | None, int | None]:
        """What would happen. Two proposals agree when their effects are equal."""
        order_id = self.order_id if self.action in ORDER_ACTIONS else None
        return self.action, order_id, self.amount_cents

    def but(self, **changes: object) -> Self:
        """A copy with these fields changed."""
        return self.model_copy(update=changes)

    def with_message(self) -> Self:
        """The same proposal, with the standard message if it has none."""
        what = f"order {self.order_id}"
        if self.action == "refund" and self.items:
            what = f"{', '.join(map(str, self.items))} in {what}"
        amount = dollars(self.amount_cents or 0)
        standard = STANDARD_MESSAGES[self.action].format(amount=amount, what=what)
        return self.but(message=self.message.strip() or standard)

    def objection(self, customer_id: str, world: World) -> str | None:
        """Why the records and the policy rule this out now, or None if they don't."""
        action, order_id, amount_cents = self.effect()
        if order_id is None:
            return None
        facts = facts_about(order_id, customer_id, world)
        if facts is None:
            return f"{order_id} is not this customer's order"
        if policy.allows(action, amount_cents, facts):
            return None
        if action == "refund" and (limit := policy.refund_limit_cents(facts)):
            return f"the policy allows at most {dollars(limit)} on this order"
        return f"the policy allows no {action} on this order"

    def __str__(self) -> str:
        amount = f" {dollars(self.amount_cents)}" if self.amount_cents else ""
        order = f" for {self.order_id}" if self.order_id else ""
        return f"{self.action}{amount}{order}"


def facts_about(
    order_id: str | None, customer_id: str, world: World
) -> policy.Facts | None:
    """The records of an order, fresh from the shop, if it is this customer's."""
    order = world.order(order_id) if order_id else None
    if order is None or order.customer_id != customer_id:
        return None
    payments, shipment = world.payments(order.order_id), world.shipment(order.order_id)
    return policy.Facts(order, payments, shipment, TODAY)


def hand_over(reason: str, order_id: str | None = None) -> Proposal:
    return Proposal(action="escalate", order_id=order_id, reason=reason[:500].strip())


def asked_for(claim: Claim) -> Proposal:
    """What a claim asks for. It has no amount yet, and the records may say no."""
    action = ASKS_FOR.get(claim.problem, "reply")
    if action in ORDER_ACTIONS and claim.order_id is None:
        return hand_over(f"The order was not found. {claim.reason}")
    return Proposal(action=action, **dict(claim))


def read_proposal(run: Run) -> Proposal | None:
    """The claim or the proposal in a run's answer. A model may well give neither."""
    if run.stop is not Stop.ANSWERED:
        return None
    try:
        if "action" in TypeAdapter(dict).validate_json(run.answer):
            return Proposal.model_validate_json(run.answer)
        return asked_for(Claim.model_validate_json(run.answer))
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join([*map(str, first["loc"]), first["msg"]])
        run.note(f"the answer is not a proposal: {problem}", ok=False)
        return None
