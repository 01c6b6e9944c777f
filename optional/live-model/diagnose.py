"""Replays a recording, and counts how the runs of each design ended."""

import endings
from runs import RECORDED, Result, parser_for, run_all

from resolver.cli.tables import print_table
from resolver.designs import DESIGNS, load_design
from resolver.errors import UserError

UNUSABLE = "The model gave no usable answer."


def diagnose(result: Result) -> endings.Ending:
    proposal = result.proposal
    if proposal and proposal.reason.startswith(UNUSABLE):
        proposal = None  # This hand-over is the workflow's. The model proposed nothing.
    return endings.ending_of(result.run, proposal, result.expected)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=RECORDED)
    parser.add_argument("--each", action="store_true", help="one row for each ticket")
    args = parser.parse_args()
    try:
        results = [run_all(load_design(name), args) for name in args.designs]
    except UserError as error:
        parser.exit(2, f"{error}\n")
    found = [[diagnose(result) for result in each] for each in results]
    if args.each:
        ids = [result.ticket.id for result in results[0]]
        names = [[ending.name for ending in each] for each in found]
        print_table(["Ticket", *args.designs], zip(ids, *names, strict=True))
    else:
        counts = [[e, *(each.count(e) for each in found)] for e in endings.Ending]
        print_table(["Ending", *args.designs], counts)


if __name__ == "__main__":
    main()
