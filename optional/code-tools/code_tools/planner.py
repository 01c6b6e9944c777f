"""A design in which the model writes one program, before any record is read."""

import re

from code_tools.interpreter import run_program
from resolver.agentic import Message, Request
from resolver.designs import Job
from resolver.prompts import ROLE, brief
from resolver.proposals import Proposal, hand_over, read_proposal

TOOLS = ["list_orders", "get_order", "get_payments", "get_shipment"]
INSTRUCTIONS = f"""{ROLE}
Answer with one short Python program, and nothing else. You will not see its results.
These functions exist already. Each returns dicts with the keys shown.
list_orders() -> list of dict: order_id
get_order(order_id) -> dict: status, placed_on, delivered_on, total_cents
get_payments(order_id) -> dict: paid_cents, refunded_cents
get_shipment(order_id) -> dict: status, promised_on, courier_note
Dates are text, like 2026-01-31. Refund what was paid above an order's total.
Reship a parcel that is not delivered and is more than 7 days late.
The program must set the variable `answer` to a dict with the keys action and order_id.
action is refund, reship or escalate (hand it to a person).
A refund also needs the key amount_cents."""


def propose(job: Job) -> Proposal | None:
    messages = (Message("system", INSTRUCTIONS), Message("user", brief(job.ticket)))
    reply = job.run.ask(job.model, Request(messages))
    run = run_program(code_in(reply.text), job.tools.scoped(TOOLS), job.run)
    return read_proposal(run) or hand_over(run.detail or "The answer is no proposal.")


def code_in(text: str) -> str:
    """Models often put code in a Markdown fence. All of it is untrusted either way."""
    fenced = re.search(r"```(?:python)?\n(.*?)```", text, re.DOTALL)
    return fenced[1] if fenced else text
