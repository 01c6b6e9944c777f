"""From a member's message to a proposal. Nothing here writes."""

from dataclasses import dataclass

from agentic import Agent, Budget, Model, Registry
from pydantic import BaseModel, StrictInt, ValidationError

from library.catalogue import Catalogue
from library.tools import my_loans

INSTRUCTIONS = (
    "You help a library's members to renew a book. Look at their loans, then answer"
    ' with JSON only: {"renew": the loan ID, or null for none}'
)


class Answer(BaseModel):
    renew: StrictInt | None


@dataclass(frozen=True)
class Proposal:
    request_id: str  # From the inbox. It stays the same if the message is read again.
    member: str  # From the member's sign-in.
    loan_id: int  # The only part that the model chose.


def propose(
    request_id: str, member: str, text: str, model: Model, catalogue: Catalogue
) -> Proposal | None:
    tools = Registry([my_loans.given(member=member, catalogue=catalogue)])
    run = Agent(model, tools, Budget(max_steps=4), INSTRUCTIONS).run(text)
    try:
        loan_id = Answer.model_validate_json(run.answer).renew
    except ValidationError:
        return None
    return None if loan_id is None else Proposal(request_id, member, loan_id)
