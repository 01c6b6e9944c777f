"""`labs doctor`: say what is wrong, why, and which command fixes it."""

import textwrap
from typing import Annotated

import typer

from labs.doctor.diagnosis import diagnose
from labs.doctor.findings import Diagnosis, some
from labs.output import WIDTH, say, say_next
from labs.project.locating import find_for_repair, typed


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Find out what is wrong. It changes nothing, and is safe to paste."""
    workspace = find_for_repair()
    diagnosis = diagnose(workspace.course, workspace.folder)
    if as_json:
        print(diagnosis.model_dump_json(indent=2, ensure_ascii=True))
    else:
        _show(diagnosis)
    if diagnosis.faults:
        raise typer.Exit(1)


def _show(diagnosis: Diagnosis) -> None:
    count = len(diagnosis.changed)
    differ = {0: "no file differs", 1: "1 file differs"}.get(count)
    say(f"Folder:  {diagnosis.folder}")
    say(f"Step:    {diagnosis.step} ({differ or f'{count} files differ'})")
    if diagnosis.own_builds:
        say(f"Yours:   {some(diagnosis.own_builds)}, solved in your own way")
    if tests := diagnosis.tests:
        usual = tests.ok and tests.passed == tests.expected
        expected = (
            "" if usual else f" (a clean, solved copy has {tests.expected} passed)"
        )
        say(f"Tests:   {tests.summary}{expected}")
    for finding in diagnosis.findings:
        say(f"\n{'Fault' if finding.fault else 'Note'}: {finding.code}")
        _field("Symptom:", finding.symptom)
        _field("Cause:", finding.cause)
        _field("Fix:", finding.advice)
        for line in finding.commands:
            say(f"{'':13}{typed(line)}")
    if diagnosis.unfinished:
        say(f"\nNot finished, which is no fault: {', '.join(diagnosis.unfinished)}.")
    if diagnosis.faults:
        say_next(f"fix the first fault, then check again.\n  {typed('labs doctor')}")
        return
    say("\nNo fault found.")
    if diagnosis.changed:
        say("The tests do not see everything. If your output differs from the page:")
        say(f"  {typed('labs diff')}")
    if diagnosis.unfinished:
        check = typed(f"labs check {diagnosis.unfinished[0]}")
        say_next(f"do the exercise, then check it.\n  {check}")


def _field(label: str, text: str) -> None:
    lines = textwrap.wrap(
        text, WIDTH - 11, break_long_words=False, break_on_hyphens=False
    )
    for index, line in enumerate(lines):
        say(f"  {'' if index else label:9}{line}")
