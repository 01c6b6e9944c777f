"""The agent loop as a graph of two nodes. It is a design like any other."""

import contextvars
from dataclasses import dataclass
from functools import cache

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from resolver.agentic import Agent, Message, Run, Stop
from resolver.agentic.tool import schema_of
from resolver.claims import Claim
from resolver.designs import Job
from resolver.designs.agent import BUDGET, INSTRUCTIONS, TOOLS
from resolver.order_ids import find_order_ids
from resolver.prompts import brief
from resolver.proposals import Proposal, read_proposal


@dataclass
class Loop:
    """It is never saved, so the nodes change it in place. Reads are safe to redo."""

    agent: Agent
    messages: list[Message]
    run: Run


def model(state: Loop) -> None:
    """Ask the model, if the budget allows. An answer or a halt ends the run."""
    if halt := state.agent.budget.before_step(state.run):
        state.run.end(halt.stop, detail=halt.detail)
        return
    reply = state.run.ask(state.agent.model, state.agent.request(state.messages))
    state.messages.append(reply.as_message())
    if not reply.calls:
        state.run.end(Stop.ANSWERED, answer=reply.text)


def tools(state: Loop) -> None:
    """Answer the newest reply's calls, through your registry and its contracts."""
    for call in state.run.model_steps()[-1].reply.calls:
        result = state.run.call(state.agent.registry, call)
        state.messages.append(Message("tool", result.for_model(), call_id=call.id))


def connect(graph: StateGraph[Loop]) -> None:
    """Add the edges: from START to "model", then by turns until the run stops."""
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", lambda s: END if s.run.stop else "tools")
    graph.add_edge("tools", "model")


@cache
def build_loop() -> CompiledStateGraph[Loop]:
    graph = StateGraph(Loop)
    graph.add_node(model).add_node(tools)
    connect(graph)
    return graph.compile()


def propose(job: Job) -> Proposal | None:
    registry = job.tools.scoped(TOOLS)
    agent = Agent(job.model, registry, BUDGET, INSTRUCTIONS, schema_of(Claim))
    ticket = brief(job.ticket, order_ids=find_order_ids(job.ticket.text))
    messages = [Message("system", INSTRUCTIONS), Message("user", ticket)]
    job.run.before_call = BUDGET.before_call
    state = Loop(agent, messages, job.run)
    # LangGraph counts nodes, and raises at its limit. This lets the budget stop first.
    config = RunnableConfig(recursion_limit=2 * BUDGET.max_steps + 2)
    try:
        # An empty context keeps it from inheriting the outer graph's checkpointing.
        contextvars.Context().run(build_loop().invoke, state, config)
    except Exception as error:  # A graph raises what its nodes raise. A run must not.
        job.run.end(Stop.FATAL_ERROR, detail=str(error) or repr(error))
    return read_proposal(job.run)
