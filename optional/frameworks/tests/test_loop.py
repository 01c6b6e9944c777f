import pytest

from ports import loop
from resolver.agentic import FakeModel, ModelError, tool_call
from resolver.designs import Job, agent
from resolver.models.practice import PracticeModel
from resolver.report import make_report
from resolver.systems import World
from resolver.tickets import find_ticket
from resolver.tools import read_tools


def report(design, ticket_id, model):
    ticket = find_ticket(ticket_id)
    job = Job(ticket, model, read_tools(ticket.customer_id, World()))
    return make_report(job, design(job), "agent", "test")


@pytest.mark.parametrize("ticket_id", ["T-90103", "T-90301", "T-90401", "T-90505"])
def test_the_graph_takes_the_same_steps_as_your_loop(ticket_id):
    ours = report(agent.propose, ticket_id, PracticeModel(0))
    assert report(loop.propose, ticket_id, PracticeModel(0)) == ours


def test_the_budget_stops_the_graph_before_langgraph_does():
    calls = [tool_call("search_policy", {"query": f"returns {n}"}) for n in range(40)]
    assert report(loop.propose, "T-90103", FakeModel(calls)).stop == "max_steps"


def test_a_halt_among_the_tools_ends_the_run():
    same = [tool_call("search_policy", {"query": "returns"})] * 9
    result = report(loop.propose, "T-90103", FakeModel(same))
    assert (result.stop, result.model_calls) == ("stuck", 4)


def test_a_broken_model_ends_the_run_and_raises_nothing():
    class Broken:
        def ask(self, request):
            raise ModelError("The server is down.")

    assert report(loop.propose, "T-90103", Broken()).detail == "The server is down."
