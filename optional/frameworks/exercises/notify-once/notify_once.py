"""A graph that tells the support lead about a proposal, then waits for an answer.

The lead complains that every message arrives twice.
Run it: python exercises/notify_once.py
"""

from collections.abc import Callable
from typing import Any, TypedDict

import langsmith
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

langsmith.configure(enabled=False)  # No remote tracing.


class State(TypedDict, total=False):
    proposal: str
    approved: bool


def build(send: Callable[[str], None], saver: InMemorySaver) -> Any:
    # TODO: send one message for each proposal, before the graph waits.
    def ask(state: State) -> State:
        send(f"Please decide: {state['proposal']}")
        return {"approved": interrupt(state["proposal"])["approved"]}

    graph = StateGraph(State).add_node(ask).add_edge(START, "ask")
    return graph.compile(checkpointer=saver)


if __name__ == "__main__":
    graph = build(print, InMemorySaver())
    config = {"configurable": {"thread_id": "T-1"}}
    graph.invoke({"proposal": "refund $18.00"}, config)
    graph.invoke(Command(resume={"approved": True}), config)
