"""Show a past run again: its steps, the decision, and where it stands."""

from argparse import ArgumentParser, Namespace

from resolver.cli import options
from resolver.cli.case_display import print_case
from resolver.cli.output import print_json, print_report
from resolver.storage import open_records, open_world
from resolver.storage.history import History
from resolver.storage.upgrade import open_desk


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run_id(parser)
    parser.add_argument("--full", action="store_true", help="show whole results")


def main(args: Namespace) -> int:
    with open_world() as world, open_records() as db:
        report = History(db).get(args.run_id)
        case = open_desk(db, world).find(args.run_id)
        if args.json:
            details = case.model_dump(mode="json") if case else None
            print_json({**report.model_dump(), "case": details})
            return 0
        print_report(report, args.full)
        if case:
            print()
            print_case(case, world, with_message=case.proposal != report.proposal)
    return 0
