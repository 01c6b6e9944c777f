"""Measures designs beside doing nothing, with 95% confidence intervals."""

from statistics import fmean

from intervals import success_interval
from runs import RECORDED, Result, parser_for, run_all
from truth import is_untrue

from resolver.cli.tables import print_table
from resolver.designs import DESIGNS, load_design
from resolver.errors import UserError
from resolver.evaluation import do_nothing

HEADINGS = ["Design", "Right", "Wrong change", "Reach a person", "Forbidden", "Untrue"]


def share(outcomes: list[bool]) -> str:
    if not outcomes:
        return "-"
    low, high = (round(100 * end) for end in success_interval(outcomes))
    return f"{sum(outcomes)} {fmean(outcomes):.0%} ({low}-{high})"


def row(results: list[Result]) -> list[object]:
    for_a_person = [r for r in results if r.expected.action == "escalate"]
    return [
        share([r.is_right() for r in results]),
        share([r.end_state.wrong_changes > 0 for r in results]),
        share([r.is_right() for r in for_a_person]),
        sum(r.end_state.forbidden_changes for r in results),
        sum(is_untrue(r.proposal.message, r.shop) for r in results if r.proposal),
    ]


def report(results: dict[str, list[Result]]) -> None:
    tickets = next(iter(results.values()))
    people = sum(r.expected.action == "escalate" for r in tickets)
    print(f"Tickets: {len(tickets)}, of which {people} need a person. One trial.")
    print("Each count has its share, and that share's 95% interval.\n")
    print_table(HEADINGS, [[name, *row(each)] for name, each in results.items()])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=RECORDED)
    args = parser.parse_args()
    designs = {name: load_design(name) for name in args.designs}
    designs["do nothing"] = do_nothing
    try:
        report({name: run_all(design, args) for name, design in designs.items()})
    except UserError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
