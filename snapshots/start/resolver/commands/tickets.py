"""List the tickets."""

import textwrap
from argparse import ArgumentParser, Namespace

from resolver import options
from resolver.display import print_json
from resolver.errors import UserError
from resolver.tables import print_table
from resolver.tickets import load_tickets


def add_arguments(parser: ArgumentParser) -> None:
    options.add_tickets_file(parser)
    parser.add_argument("--kind", type=str.lower, help="only tickets of this kind")


def main(args: Namespace) -> int:
    everything = load_tickets(args.tickets)
    tickets = [ticket for ticket in everything if args.kind in (None, ticket.kind)]
    if not tickets:
        kinds = ", ".join(sorted({ticket.kind for ticket in everything}))
        raise UserError(f"No ticket is of kind {args.kind}. The kinds are: {kinds}.")
    if args.json:
        print_json([ticket.model_dump() for ticket in tickets])
        return 0
    rows = [
        (t.id, t.customer_id, t.kind, textwrap.shorten(t.text, 42, placeholder="..."))
        for t in tickets
    ]
    print_table(["Ticket", "Customer", "Kind", "Text"], rows)
    print(f"\n{len(tickets)} in all. Read one with: python -m resolver show TICKET")
    return 0
