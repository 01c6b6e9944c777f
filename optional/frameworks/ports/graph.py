"""The whole workflow as a graph: propose, ask a person, write, tell the customer."""

from typing import Any

import langsmith
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from ports.cases import open_case
from ports.gate import ask, tell, write
from ports.loop import propose as design
from ports.state import Context, State
from resolver.approval import Case
from resolver.designs import Job
from resolver.tickets import Ticket
from resolver.wiring import tools_for

Graph = CompiledStateGraph[State, Context, State, State]

# Otherwise one environment variable would send every ticket to a hosted service.
langsmith.configure(enabled=False)


def propose(state: State, runtime: Runtime[Context]) -> State:
    ticket, context = Ticket.model_validate_json(state["ticket"]), runtime.context
    tools = tools_for(ticket.customer_id, context.world, context.db)
    job = Job(ticket, context.model, tools, context.run)
    case = open_case(job, design, context.world)
    return {"case": case.model_dump_json()} if case else {}


def build_graph(saver: BaseCheckpointSaver[Any]) -> Graph:
    graph = StateGraph(State, context_schema=Context)
    graph.add_node(propose).add_node(ask).add_node(write).add_node(tell)
    graph.add_edge(START, "propose")
    graph.add_conditional_edges("propose", lambda s: "ask" if "case" in s else END)
    graph.add_edge("ask", "write").add_edge("write", "tell").add_edge("tell", END)
    return graph.compile(checkpointer=saver)


def thread(ticket_id: str) -> RunnableConfig:
    """LangGraph files its checkpoints under a thread ID. We use one a ticket."""
    return {"configurable": {"thread_id": ticket_id}}


def advance(
    graph: Graph, ticket_id: str, given: State | Command[Any] | None, context: Context
) -> Case | None:
    """Run until the graph ends or asks. With nothing given, go on from a crash."""
    # "sync" saves each checkpoint before the next node starts. The default does not.
    state = graph.invoke(given, thread(ticket_id), context=context, durability="sync")
    return Case.model_validate_json(state["case"]) if "case" in state else None
