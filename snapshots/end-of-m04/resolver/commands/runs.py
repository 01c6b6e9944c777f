"""List the runs so far, and where each stands."""

from argparse import ArgumentParser, Namespace

from resolver.desk import Desk
from resolver.display import print_json
from resolver.storage import History, open_records
from resolver.tables import print_table


def add_arguments(parser: ArgumentParser) -> None:
    """This command has no options of its own."""


def main(args: Namespace) -> int:
    with open_records() as db:
        desk = Desk(db)
        runs = [(report, desk.find(report.run_id)) for report in History(db).reports()]
    stages = [(report, case.stage if case else None) for report, case in runs]
    if args.json:
        brief = {"run_id", "ticket_id", "design", "stop", "proposal"}
        print_json([r.model_dump(include=brief) | {"stage": s} for r, s in stages])
    elif runs:
        rows = [
            (r.run_id, r.ticket_id, r.proposal or "none", stage or "not submitted")
            for r, stage in stages
        ]
        print_table(["Run", "Ticket", "Proposal", "Stage"], rows)
    else:
        print("No runs yet. Start one with: python -m resolver run T-90103")
    return 0
