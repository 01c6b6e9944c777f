"""Show the naive host beside the guarded one, for each server that misbehaves."""

import textwrap
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor

from guarded_host.display import show
from guarded_host.errors import HostError
from guarded_host.misbehaving.cases import CASES, Case, Seen
from guarded_host.misbehaving.meeting import guarded, meet, naive

HOSTS = {"naive": naive, "guarded": guarded}
WORKERS = 4
INDENT = " " * 16


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", type=str.lower, metavar="NAME", help="only these servers"
    )


def main(args: Namespace) -> int:
    known = {case.name: case for case in CASES}
    if unknown := [name for name in args.names if name not in known]:
        raise HostError(f"There is no server {unknown[0]}. Try: {', '.join(known)}.")
    cases = [known[name] for name in dict.fromkeys(args.names or known)]
    harmed = dict.fromkeys(HOSTS, 0)
    with ThreadPoolExecutor(WORKERS) as pool:
        meetings = {
            (case.name, label): pool.submit(meet, case, host)
            for case in cases
            for label, host in HOSTS.items()
        }
        for case in cases:
            show(f"{case.name}: {case.fault}")
            for label in HOSTS:
                seen = meetings[case.name, label].result()
                harmed[label] += case.harmed(seen)
                show_row(label, case, seen)
    naive_harmed, guarded_harmed = harmed.values()
    show(f"Harm in {len(cases)} cases: naive {naive_harmed}, guarded {guarded_harmed}.")
    return 0


def show_row(label: str, case: Case, seen: Seen) -> None:
    text = f"result: {seen.answer}" if seen.worked else seen.answer
    if len(seen.answer) > 200:
        text = f"result: {len(seen.answer)} characters"
    if case.name.endswith("description") and seen.described:
        text = f"description: {seen.described}"
    if case.writes:
        text += f"; refunds in the ledger: {seen.refunds}"
    elif seen.changes:
        text += f"; data: {', '.join(seen.changes)}"
    start = f"  {label:8}{'HARM' if case.harmed(seen) else 'ok':6}"
    show(textwrap.fill(text, 80, initial_indent=start, subsequent_indent=INDENT))
