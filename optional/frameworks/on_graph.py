"""Run, approve, reject or resume one ticket on LangGraph, or list the changes."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from ports.graph import Graph, advance, build_graph, thread
from ports.show import show_case, show_changes
from ports.state import Context, State
from resolver import options
from resolver.display import say
from resolver.errors import UserError
from resolver.models import choose_model
from resolver.storage import WORK, open_world
from resolver.tickets import find_ticket


def given(graph: Graph, args: Namespace) -> State | Command[Any] | None:
    """What to hand the graph. LangGraph would take any of these at any time."""
    saved = graph.get_state(thread(args.ticket))
    if args.command == "run":
        if saved.values:
            raise UserError(f"{args.ticket} has run. Start afresh: labs reset --data")
        return {"ticket": find_ticket(args.ticket, args.tickets).model_dump_json()}
    if not saved.values:
        raise UserError(f"Run it first: python on_graph.py run {args.ticket}")
    if args.command == "resume":
        return None
    if not saved.interrupts:
        raise UserError(f"{args.ticket} is not waiting for a decision.")
    answer = {"approved": args.command == "approve", "by": options.decider(args)}
    return Command(resume=answer)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("changes")
    for name in ("run", "approve", "reject", "resume"):
        command = commands.add_parser(name)
        command.add_argument("ticket", type=str.upper)
        options.add_tickets_file(command)
        options.add_decider(command)
        options.add_crash_at(command)
    args = parser.parse_args()
    with (
        open_world() as world,
        SqliteSaver.from_conn_string(str(WORK / "graph.db")) as saver,
    ):
        if args.command == "changes":
            return show_changes(world)
        graph = build_graph(saver)
        context = Context(world, choose_model("practice")(0), crash_at=args.crash_at)
        show_case(args.ticket, advance(graph, args.ticket, given(graph, args), context))


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        say(str(error))
        sys.exit(2)
