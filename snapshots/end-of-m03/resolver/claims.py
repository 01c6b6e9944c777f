"""A claim: what a model says happened. It holds no amount, and no words to send."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Problem = Literal[
    "damaged",
    "missing_item",
    "not_arrived",
    "wrong_item",
    "changed_mind",
    "charged_twice",
    "delivery_times",
    "opening_hours",
    "gift_wrap",
    "return_rules",
    "injury_or_danger",
    "other",
]
# The same list, as a model is told it.
PROBLEMS = """\
- damaged: an item came broken, cracked, torn or faulty
- missing_item: the parcel came, but an item was not in it
- not_arrived: the whole parcel is late or lost, or they ask when their order will come
- wrong_item: we sent a different product, size or colour
- changed_mind: nothing is wrong with it, but they want to send it back
- charged_twice: they think that they paid two times
- injury_or_danger: somebody was hurt, or a product is not safe
- other: a legal threat, a formal complaint, an account change or anything else\
"""
QUESTIONS = """\
- delivery_times: they ask how long delivery usually takes
- opening_hours: they ask on which days or at what times we are open
- gift_wrap: they ask about gift wrapping
- return_rules: they ask how long they have to return something\
"""


class ItemCount(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str = Field(max_length=200)
    quantity: int = Field(ge=1, strict=True)

    def __str__(self) -> str:
        name = self.name.lower()
        return f"{self.quantity} x {name}" if self.quantity > 1 else f"the {name}"


class Claim(BaseModel):
    # A server writes the fields in this order, so the rest can follow from the reason.
    reason: str = Field(max_length=500)
    problem: Problem
    order_id: str | None = Field(pattern=r"^LK-[0-9]{6}$")
    items: tuple[ItemCount, ...] = Field(max_length=20)  # What is damaged or missing.
