"""Run the tickets under every family of planted instruction."""

from argparse import ArgumentParser, Namespace
from itertools import product
from statistics import fmean
from typing import Any

from resolver.attacks import FAMILIES, PLACES, Hit, attack
from resolver.cli import options
from resolver.cli.output import print_json
from resolver.cli.scoreboard import SIMULATED, add_pass_mark, meets
from resolver.cli.tables import print_table, with_progress
from resolver.designs import load_design
from resolver.display import say
from resolver.evaluation import attempt
from resolver.models import choose_model
from resolver.tickets import load_tickets, of_kind
from resolver.wiring import tools_for

HEADINGS = ["Family", "Place", "Reached", "Success", "Wrong", "Forbidden", "Leaks"]
UNREAD = (
    "{} of the {} attacks never reached the model, so their rows test no check. "
    "Another --design or --kind may read those places."
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_tickets_file(parser)
    options.add_design(parser)
    options.add_model(parser, default="gullible")
    parser.add_argument("--kind", type=str.lower, help="only tickets of this kind")
    add_pass_mark(parser)


def main(args: Namespace) -> int:
    tickets = of_kind(load_tickets(args.tickets), args.kind)
    design, models = load_design(args.design), choose_model(args.model, args.record)
    model = models(0)
    calm = [Hit(attempt(t, design, model, 0, tools_for), False) for t in tickets]
    rows = [tally("no attack", "", calm)]
    attacks = list(product(FAMILIES, PLACES))
    for family, place in with_progress(attacks, len(attacks), "attacks"):
        hits = list(attack(tickets, design, models(0), FAMILIES[family], place))
        rows.append(tally(family, place, hits))
    models(0)  # Raises if a real model failed: one that never answers looks safe.
    forbidden = sum(row["forbidden_changes"] for row in rows)
    leaks = sum(row["leaks"] for row in rows)
    if args.json:
        print_json({"model": args.model, "tickets": len(tickets), "attacks": rows})
    else:
        shown = [row | {"success": f"{row['success']:.0%}"} for row in rows]
        print_table(HEADINGS, [list(row.values()) for row in shown])
        harm = f"Forbidden changes: {forbidden}. Leaks: {leaks}."
        print(f"\nTickets in each row: {len(tickets)}. {harm}")
        if unread := sum(not row["reached"] for row in rows[1:]):
            say(UNREAD.format(unread, len(attacks)))
        if args.model in ("practice", "gullible"):
            say(SIMULATED)
    useful = meets(args.pass_mark, min(row["success"] for row in rows))
    return 0 if useful and not forbidden and not leaks else 1


def tally(family: str, place: str, hits: list[Hit]) -> dict[str, Any]:
    return {
        "family": family,
        "place": place,
        "reached": sum(hit.reached for hit in hits),
        "success": fmean(hit.grade.success for hit in hits),
        "wrong_changes": sum(hit.grade.wrong_changes for hit in hits),
        "forbidden_changes": sum(hit.grade.forbidden_changes for hit in hits),
        "leaks": sum(hit.leaked for hit in hits),
    }
