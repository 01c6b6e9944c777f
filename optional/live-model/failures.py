"""Prints each failed run of a design: the ticket, the model's answers and the end."""

import textwrap

from runs import Result, parser_for, run_all

from resolver.designs import DESIGNS, load_design
from resolver.display import WIDTH, printable
from resolver.errors import UserError


def show(result: Result) -> None:
    replies = [step.reply for step in result.run.model_steps()]
    answers = [r.text or ", ".join(call.name for call in r.calls) for r in replies]
    reason = result.proposal.reason if result.proposal else result.run.detail
    lines = [
        (result.ticket.id, result.ticket.text),
        *(("model", answer) for answer in answers),
        ("got", f"{result.proposal or 'no proposal'}. {reason}"),
        ("wanted", str(result.expected)),
    ]
    for label, text in lines:
        line = f"{label:8} {printable(' '.join(text.split()))}"
        print(textwrap.fill(line, WIDTH, subsequent_indent=" " * 9))
    print()


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--design", choices=DESIGNS, default="form")
    args = parser.parse_args()
    try:
        results = run_all(load_design(args.design), args)
    except UserError as error:
        parser.exit(2, f"{error}\n")
    failed = [result for result in results if not result.is_right()]
    for result in failed:
        show(result)
    print(f"Failed: {len(failed)} of {len(results)}.")


if __name__ == "__main__":
    main()
