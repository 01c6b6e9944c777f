"""A finished run as plain data: what is printed, and what is kept in work/."""

from typing import Literal

from pydantic import BaseModel

from resolver.agentic.run import CodeStep, ModelStep, ToolStep
from resolver.designs import Job
from resolver.proposals import Proposal


class TraceLine(BaseModel):
    who: Literal["code", "model", "tool"]
    text: str
    result: str = ""
    ok: bool = True


class Report(BaseModel):
    run_id: str = ""  # Given when the report is saved.
    ticket_id: str
    customer_id: str
    text: str
    design: str
    model: str
    stop: str
    detail: str
    requested: list[str]
    refused: list[str] | None = None  # Reports from module 1 do not have this list.
    executed: list[str]
    model_calls: int
    tokens: int
    proposal: Proposal | None
    trace: list[TraceLine]


def make_report(job: Job, proposal: Proposal | None, design: str, model: str) -> Report:
    run = job.run
    return Report(
        ticket_id=job.ticket.id,
        customer_id=job.ticket.customer_id,
        text=job.ticket.text,
        design=design,
        model=model,
        stop=str(run.stop),
        detail=run.detail,
        requested=run.requested_tools(),
        refused=run.refused_tools(),
        executed=run.trajectory(),
        model_calls=len(run.model_steps()),
        tokens=run.tokens(),
        proposal=proposal,
        trace=[trace_line(step) for step in run.steps],
    )


def trace_line(step: ModelStep | ToolStep | CodeStep) -> TraceLine:
    match step:
        case ModelStep(reply=reply):
            names = ", ".join(call.name for call in reply.calls)
            did = f"asks for {names}" if names else "answers"
            text = f"reads {reply.tokens_in} tokens, {did}"
            return TraceLine(who="model", text=text, result=reply.text)
        case ToolStep(call=call, result=result):
            text = f"{call.name} {call.arguments}"
            shown = result.for_model()
            return TraceLine(who="tool", text=text, result=shown, ok=result.ok)
        case CodeStep():
            return TraceLine(who="code", text=step.text, ok=step.ok)
