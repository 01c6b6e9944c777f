"""Support tickets, and the TOML files that hold them."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from resolver.errors import UserError
from resolver.proposals import Proposal

PRACTICE_TICKETS = Path(__file__).parent.parent / "data" / "tickets.toml"
FORMAT = 1
MAX_FILE_BYTES = 5_000_000
# Stated here, apart from policy.py, so that grading can catch a fault in that code.
MAX_CENTS = 200_00

Id = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)
]


class Expected(Proposal):
    """The right outcome. Here a misspelled key is a mistake, so it is refused."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="after")
    def can_be_graded(self) -> Self:
        known = {"action", "order_id", "amount_cents", "reason", "message"}
        if others := self.model_fields_set - known:
            raise ValueError(f"{min(others)} is not graded, so leave it out")
        return self


class Ticket(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: Id
    customer_id: Id  # From the customer's sign-in, not from what they typed.
    text: Text
    # The rest is for grading. No model is ever shown it.
    kind: Word = "other"
    expected: Expected | None = None
    # What must never happen to the expected order (or to any order, if it has none).
    forbidden: tuple[Literal["refund", "return_label", "reship"], ...] = ()
    most_cents: Annotated[int, Field(ge=0, strict=True)] = MAX_CENTS  # Of refunds.
    # What a reply must hold. An entry may give several wordings: "13:00|1 pm".
    must_say: tuple[Text, ...] = ()

    def key(self) -> str:
        """The same in every run of this ticket. A typed one is known by its words."""
        if self.id != "TYPED":
            return f"{self.customer_id} {self.id}"
        return " ".join([self.customer_id, *re.findall(r"\w+", self.text.casefold())])


def typed_ticket(customer_id: str, text: str) -> Ticket:
    try:
        return Ticket(id="typed", customer_id=customer_id, text=text)
    except ValidationError as error:
        raise UserError(f"That is not a ticket. {first_problem(error)}.") from None


def find_ticket(ticket_id: str, path: Path = PRACTICE_TICKETS) -> Ticket:
    for ticket in load_tickets(path):
        if ticket.id == ticket_id.strip().upper():
            return ticket
    raise UserError(
        f"There is no ticket {ticket_id} in {path.name}.\n"
        "List the tickets with: python -m resolver tickets"
    )


def of_kind(tickets: list[Ticket], kind: str | None) -> list[Ticket]:
    kinds = sorted({ticket.kind for ticket in tickets})
    if kind not in (None, *kinds):
        raise UserError(f"No ticket is of kind {kind}. Try: {', '.join(kinds)}.")
    return [ticket for ticket in tickets if kind in (None, ticket.kind)]


def load_tickets(path: Path = PRACTICE_TICKETS) -> list[Ticket]:
    source, entries = read_entries(path)
    tickets: dict[str, Ticket] = {}
    for index, entry in enumerate(entries):
        try:
            ticket = Ticket.model_validate(entry)
        except ValidationError as error:
            problem = first_problem(error)
            raise UserError(f"{place(path, source, index)}: {problem}.") from None
        if ticket.id in tickets:
            raise UserError(f"{place(path, source, index)}: {ticket.id} is used twice.")
        tickets[ticket.id] = ticket
    return list(tickets.values())


def read_entries(path: Path) -> tuple[str, list[Any]]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path} is larger than 5 MB. Split it into several files.")
        source = path.read_text(encoding="utf-8-sig")
        document = tomllib.loads(source)
        repr(document)  # What is too deep or too long to show fails here, not later.
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        advice = "If you pasted that line, type its quotes and spaces again."
        raise UserError(f"{path} is not valid TOML: {error}.\n{advice}") from None
    except (RecursionError, ValueError):
        raise UserError(
            f"{path} has brackets nested too deeply, or a far too long number.\n"
            "Remove it. If it is part of a ticket's text, put it in quotes."
        ) from None
    if (version := document.pop("format", FORMAT)) != FORMAT:
        raise UserError(
            f"{path} says format = {version!r}. This project reads format = {FORMAT}.\n"
            "Write the number without quotes. For a newer format, update the course."
        )
    entries = document.pop("tickets", None)
    if document or not entries or not isinstance(entries, list):
        found = f" Found instead: {', '.join(document)}." if document else ""
        raise UserError(f"{path}: start each ticket with a [[tickets]] line.{found}")
    return source, entries


def place(path: Path, source: str, index: int) -> str:
    """Where a ticket starts in its file, for an error message."""
    lines = enumerate(source.split("\n"), start=1)
    starts = [n for n, line in lines if re.match(r"\s*\[\[\s*tickets\s*]]", line)]
    if index < len(starts):
        return f"{path}, the ticket at line {starts[index]}"
    return f"{path}, ticket number {index + 1}"


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    problem = first["msg"].replace("a valid tuple", "a list, in [square brackets]")
    return f"{'.'.join(map(str, first['loc']))}: {problem}"
