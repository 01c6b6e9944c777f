"""Prints to the terminal. Text from customers and models is shown, never obeyed."""

import json
import textwrap

from resolver.report import Report

WIDTH = 80  # Fixed, so that your terminal shows what the lesson shows.
ONLY_A_SIMULATION = (
    "This simulation only matches words, so it may misread yours. For a real model,"
    " run `labs model` (or fill in .env), then add --model live."
)


def plain(text: str) -> str:
    """One line, with anything that could steer a terminal spelled out."""
    line = " ".join(text.split())
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def say(text: str, label: str = "") -> None:
    indent = " " * len(label)
    print(
        textwrap.fill(
            plain(text),
            WIDTH,
            initial_indent=label,
            subsequent_indent=indent,
            break_on_hyphens=False,
        )
    )


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_report(report: Report, full: bool = False) -> None:
    simulated = report.model in ("practice", "gullible")
    model = f"{report.model} (a simulation)" if simulated else report.model
    say(f"Run {report.run_id}: design {report.design}, model {model}")
    say(f"Ticket {report.ticket_id} from {report.customer_id}")
    say(report.text, label="  ")
    if simulated and report.ticket_id == "TYPED":
        say(ONLY_A_SIMULATION, label="Note: ")
    print()
    print_trace(report, full)
    print()
    say(f"{report.stop} {report.detail}", label="Stop:      ")
    say(", ".join(report.requested) or "none", label="Requested: ")
    say(", ".join(report.executed) or "none", label="Executed:  ")
    calls = f"{report.model_calls} model call{'' if report.model_calls == 1 else 's'}"
    say(f"{calls}, {report.tokens} tokens", label="Cost:      ")
    say(str(report.proposal or "none"), label="Proposal:  ")
    if report.proposal and report.proposal.reason:
        say(report.proposal.reason, label="Reason:    ")
    if report.proposal:
        say(report.proposal.message or "none", label="Message:   ")


def print_trace(report: Report, full: bool) -> None:
    indent = " " * 11
    for number, line in enumerate(report.trace, start=1):
        say(line.text, label=f"{number:>2} {line.who:<5} {' ' if line.ok else '!'} ")
        result = plain(line.result)
        if line.ok and not full and len(indent + result) > WIDTH:
            result = result[: WIDTH - len(indent) - 3] + "..."
        if result:
            say(result, label=indent)
