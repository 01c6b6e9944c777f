"""The router design: one short question to the model, then code picks the path."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from resolver.agentic import Message, Request, Stop
from resolver.agentic.tool import schema_of
from resolver.designs import Job, agent, fixed
from resolver.order_ids import find_order_ids
from resolver.prompts import ROLE, brief
from resolver.proposals import Proposal

INSTRUCTIONS = f"""{ROLE}
Sort the ticket. Answer with JSON only: {{"route": ...}}
simple: a general question, or one problem with one order whose ID is given.
person: a complaint, a legal or safety matter, or a change to the account.
investigate: anything else."""

Path = Literal["fixed", "agent", "person"]


class Route(BaseModel):
    route: Literal["simple", "investigate", "person"]


def propose(job: Job) -> Proposal | None:
    messages = (Message("system", INSTRUCTIONS), Message("user", brief(job.ticket)))
    reply = job.run.ask(job.model, Request(messages, answer_schema=schema_of(Route)))
    path = choose_path(reply.text, find_order_ids(job.ticket.text))
    job.run.note(f"path: {path}")
    if path == "person":
        job.run.end(Stop.ANSWERED, answer=reply.text)
        return Proposal(action="escalate", reason="This ticket needs a person.")
    return fixed.propose(job) if path == "fixed" else agent.propose(job)


def choose_path(answer: str, order_ids: list[str]) -> Path:
    """Turn the model's answer into a path. The model suggests, and this decides.

    "person" goes to a person. "simple" takes the fixed steps, unless the ticket
    names more than one order. All else, even an unreadable answer, gets the agent.
    """
    try:
        route = Route.model_validate_json(answer).route
    except ValidationError:
        return "agent"
    if route == "person":
        return "person"
    if route == "simple" and len(order_ids) <= 1:
        return "fixed"
    return "agent"
