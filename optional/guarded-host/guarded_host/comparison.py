"""Runs the project's evaluation twice, with direct tools and over MCP."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass

import find_project  # noqa: F401
from guarded_host.display import show
from guarded_host.errors import HostError
from resolver.cli import options
from resolver.designs import Design, load_design
from resolver.errors import UserError
from resolver.evaluation import Grade, ToolSource, evaluate
from resolver.models import choose_model
from resolver.tickets import Ticket, load_tickets, of_kind
from resolver.tools import read_tools

MAX_REPEATS = 100


@dataclass(frozen=True)
class Pair:
    """One ticket and one trial, run in both ways."""

    direct: Grade
    over_mcp: Grade


def run_both(
    tickets: list[Ticket], design: Design, tools: ToolSource, repeats: int
) -> list[Pair]:
    # The practice model repeats itself exactly, so any difference is the tools'.
    models = choose_model("practice")
    # Memory is not one of the shop's tools, so both sides run without it.
    direct = evaluate(tickets, design, models, repeats, read_tools)
    over_mcp = evaluate(tickets, design, models, repeats, tools)
    return list(map(Pair, direct, over_mcp))


def add_arguments(parser: ArgumentParser) -> None:
    options.add_design(parser)
    parser.set_defaults(design="agent")  # Its model reads the tools' descriptions.
    parser.add_argument("--kind", type=str.lower, help="only tickets of this kind")
    parser.add_argument("--repeats", type=int, default=1, help="trials of each ticket")


def compare(args: Namespace, tools: ToolSource) -> list[Pair]:
    """Run the tickets that the options name, and print the totals."""
    if not 1 <= args.repeats <= MAX_REPEATS:
        raise HostError(f"--repeats must be from 1 to {MAX_REPEATS}.")
    try:
        tickets = of_kind(load_tickets(), args.kind)
        pairs = run_both(tickets, load_design(args.design), tools, args.repeats)
    except UserError as error:
        raise HostError(str(error)) from None
    show(f"Design {args.design}, practice model (a simulation), {len(pairs)} runs")
    show(f"{'':10}{'right':>6}{'tool calls':>12}{'tokens':>9}")
    show_totals("direct", [pair.direct for pair in pairs])
    show_totals("over MCP", [pair.over_mcp for pair in pairs])
    return pairs


def show_totals(label: str, grades: list[Grade]) -> None:
    right = sum(grade.success for grade in grades)
    calls = sum(grade.tool_calls for grade in grades)
    tokens = sum(grade.tokens for grade in grades)
    show(f"{label:10}{right:6}{calls:12}{tokens:9}")
