"""Time one flow on the project and on LangGraph. It runs in the frameworks lab."""

import json
from collections.abc import Callable
from functools import partial
from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from bench.turns import seconds, take_turns
from ports.graph import advance, build_graph
from ports.state import Context
from resolver.agentic import FakeModel, ToolCall, tool_call
from resolver.designs import Job
from resolver.designs.agent import propose
from resolver.evaluation import approve_and_execute
from resolver.systems import World
from resolver.tickets import find_ticket
from resolver.wiring import tools_for
from resolver.workflow import resolve

TICKET, ORDER = find_ticket("T-90103"), "LK-640436"
SCRIPT: list[ToolCall | str] = [
    tool_call("get_order", {"order_id": ORDER}),
    tool_call("get_payments", {"order_id": ORDER}),
    tool_call("search_policy", {"query": "damaged or missing items"}),
    json.dumps({"action": "refund", "order_id": ORDER, "amount_cents": 4900}),
]
GRAPH = build_graph(InMemorySaver())


def on_project(context: Context) -> None:
    """Propose, approve and write, as `eval` does."""
    tools = tools_for(TICKET.customer_id, context.world)
    job = Job(TICKET, context.model, tools, context.run)
    if proposal := resolve(job, propose, context.world):
        approve_and_execute(TICKET, proposal, context.world)


def on_graph(context: Context) -> None:
    """Run the graph until it asks, then approve."""
    thread = uuid4().hex
    advance(GRAPH, thread, {"ticket": TICKET.model_dump_json()}, context)
    advance(GRAPH, thread, Command(resume={"approved": True, "by": "lead"}), context)


def sample(flow: Callable[[Context], None]) -> float:
    """Time the flow alone, on a fresh shop, and make sure that it did the work."""
    with World() as world:
        context, before = Context(world, FakeModel(SCRIPT)), len(world.changes())
        taken = seconds(partial(flow, context))
        reads = [step.result.ok for step in context.run.tool_steps()]
        paid = [change.amount_cents for change in world.changes()[before:]]
    if reads != [True] * 3 or paid != [4900]:
        raise SystemExit(f"{flow.__name__} did not make three reads and one refund.")
    return taken


def batch(flow: Callable[[Context], None]) -> list[float]:
    """Ten in a row, so that a side is not timed on a cache that the other emptied."""
    return [sample(flow) for _ in range(10)]


if __name__ == "__main__":
    sides = take_turns(30, partial(batch, on_project), partial(batch, on_graph))
    print(json.dumps([[taken for turn in side for taken in turn] for side in sides]))
