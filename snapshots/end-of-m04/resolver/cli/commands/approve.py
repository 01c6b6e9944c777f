"""Approve a run's proposal, and make the change."""

import sys
from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime

from resolver.approval import Stage
from resolver.checkpoints import carry_on
from resolver.cli import options
from resolver.cli.case_display import show_case
from resolver.storage import open_records, open_world
from resolver.storage.upgrade import drop_models_words, open_desk

NOT_ADOPTED = (
    "A model wrote this run's message, so it is not sent. If the message below is\n"
    "`none`, the customer still needs an answer: run the ticket again."
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run_id(parser)
    options.add_decider(parser)
    parser.add_argument(
        "--message", metavar="TEXT", help="send your own words to the customer"
    )
    options.add_fault(parser)
    options.add_crash_at(parser)


def main(args: Namespace) -> int:
    now, by = datetime.now(UTC), options.decider(args)
    with open_world(fault=args.fault) as world, open_records() as db:
        desk = open_desk(db, world)
        if args.message is None and drop_models_words(db, desk.get(args.run_id)):
            print(NOT_ADOPTED, file=sys.stderr)
        desk.decide(args.run_id, True, by, now, args.message)
        case = carry_on(args.run_id, desk, world, now, args.crash_at)
        show_case(case, world, args.json)
    return 0 if case.stage is Stage.DONE else 1
