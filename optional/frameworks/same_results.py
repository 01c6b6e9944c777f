"""Grade every ticket on your project and on the graph, and compare run by run."""

import sys
from typing import NamedTuple

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from ports.graph import Graph, advance, build_graph
from ports.state import Context
from resolver.designs.agent import propose
from resolver.display import say
from resolver.evaluation import attempt
from resolver.grading import grade_end_state
from resolver.models.practice import PracticeModel
from resolver.scoreboard import SIMULATED
from resolver.systems import World
from resolver.tables import print_table
from resolver.tickets import PRACTICE_TICKETS, Ticket, load_tickets
from resolver.tools import read_tools

TRIALS = (1, 2, 3)


class Result(NamedTuple):
    successes: int
    wrong_changes: int
    forbidden_changes: int
    model_calls: int
    tool_calls: int
    tokens: int


def on_project(ticket: Ticket, trial: int) -> Result:
    grade = attempt(ticket, propose, PracticeModel(trial), trial, read_tools)
    changes = grade.wrong_changes, grade.forbidden_changes
    calls = grade.model_calls, grade.tool_calls
    return Result(grade.success, *changes, *calls, grade.tokens)


def on_graph(graph: Graph, ticket: Ticket, trial: int) -> Result:
    assert ticket.expected, "Every practice ticket has an expected outcome."
    name = f"{ticket.id}/{trial}"
    with World() as world:
        context = Context(world, PracticeModel(trial))
        if advance(graph, name, {"ticket": ticket.model_dump_json()}, context):
            yes = {"approved": True, "by": "evaluation"}
            advance(graph, name, Command(resume=yes), context)
        end = grade_end_state(ticket, ticket.expected, world)
    changes = end.wrong_changes, end.forbidden_changes
    calls = len(context.run.model_steps()), len(context.run.tool_steps())
    return Result(end.right, *changes, *calls, context.run.tokens())


def main() -> int:
    graph = build_graph(InMemorySaver())
    runs = [(t, trial) for t in load_tickets(PRACTICE_TICKETS) for trial in TRIALS]
    ours = [on_project(*run) for run in runs]
    theirs = [on_graph(graph, *run) for run in runs]
    rows = [
        [name.replace("_", " ").capitalize()]
        + [str(sum(result[n] for result in side)) for side in (ours, theirs)]
        for n, name in enumerate(Result._fields)
    ]
    print_table([f"In {len(runs)} runs", "Your project", "LangGraph"], rows)
    different = sum(one != other for one, other in zip(ours, theirs, strict=True))
    print(f"{different} runs differ.")
    say(SIMULATED)
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
