"""One ticket, T-90207, on a graph that saves in memory."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from ports.graph import advance, build_graph
from ports.state import Context
from resolver.models.practice import PracticeModel
from resolver.systems import World
from resolver.tickets import find_ticket


class Flow:
    def __init__(self):
        self.graph, self.world = build_graph(InMemorySaver()), World()

    def advance(self, given, **context):
        context = Context(self.world, PracticeModel(0), **context)
        return advance(self.graph, "T-90207", given, context)

    def answer(self, approved, **context):
        answer = {"approved": approved, "by": "lead"}
        return self.advance(Command(resume=answer), **context)


@pytest.fixture
def waiting():
    flow = Flow()
    flow.advance({"ticket": find_ticket("T-90207").model_dump_json()})
    return flow
