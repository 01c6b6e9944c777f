"""`labs sync`: carry files forward, then refresh the pages' listings and output."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from labs.changes.diffs import diff
from labs.curriculum.course import Course, load_course
from labs.errors import LabsError
from labs.output import harmless, say, say_next
from labs.pages.catalog import Page, all_pages, pages_at
from labs.pages.refresh import Refreshed, read_page, refresh, tier_of
from labs.runtime.parallel import in_parallel
from labs.storage.files import replace_record
from labs.sync.carry import all_drift, carry_forward, plan_fixes
from labs.sync.record import RECORD


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Only these pages, or folders."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; show what is stale.")
    ] = False,
    files: Annotated[
        bool, typer.Option("--files", help="Only carry files forward.")
    ] = False,
    keep: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="This later version needs no fix. Repeatable."
        ),
    ] = None,
) -> None:
    """For maintainers: bring the snapshots and the pages up to date."""
    if paths and (files or keep):
        raise LabsError("--files and --keep do not go with pages. Leave out the paths.")
    course = load_course()
    pages = pages_at(course, paths) if paths else []
    good = True
    if not paths:
        if not (course.root / RECORD).exists():
            say(f"There is no {RECORD}, so no fix made before now can be merged.")
        kept = [file.resolve() for file in keep or []]
        good = _check_files(course, kept) if check else _carry_files(course, kept)
        pages = [] if files else [p for p in all_pages(course) if _runs_anywhere(p)]
    with tempfile.TemporaryDirectory() as memo:
        for result in in_parallel(lambda p: refresh(course, p, Path(memo)), pages):
            good &= _settle(result, check)
    if not good:
        say_next("fix each fault, then run `labs sync`. It refreshes what is stale.")
        raise typer.Exit(1)
    say_next("run `labs test`." if check else "read `git diff`, then run `labs test`.")


def _runs_anywhere(page: Page) -> bool:
    tier = tier_of(page)
    if tier in (None, "course"):
        return True
    print(f"left     {page.name} (needs the {tier} tier; name the page to sync it)")
    return False


def _carry_files(course: Course, keep: list[Path]) -> bool:
    carried = carry_forward(course, keep)
    for line in carried.done + carried.refused:
        say(line)
    if carried.backup:
        say(f"The replaced files are saved in:\n  {carried.backup}")
    if not carried.refused:
        say("The files are in sync.")
    return not carried.refused


def _check_files(course: Course, keep: list[Path]) -> bool:
    found, fixes = all_drift(course), plan_fixes(course, keep)
    for drift in found:
        say(drift.describe(course.root))
        if drift.owner and drift.file.exists():
            old, new = drift.file.read_bytes(), drift.owner.read_bytes()
            print(diff(old, new, "the copy", "the owner") or "Only line ends differ.")
    for link, text in fixes.merged.items():
        later, earlier = course.name_of(link.later), course.name_of(link.earlier)
        say(f"{later} lacks a fix of {earlier}.")
        print(diff(link.later.read_bytes(), text, "as it is", "with the fix"))
    for conflict in fixes.conflicts:
        say(conflict)
    good = not (found or fixes.merged or fixes.conflicts)
    if good:
        say("The files are in sync.")
    return good


def _settle(result: Refreshed, check: bool) -> bool:
    """Write or report one page. True if nothing is left to do for it."""
    page, stale = result.page, result.new != result.old
    state = "stale" if stale else "ok"
    if stale and not check:
        if read_page(page) != result.old:
            print(f"FAULT    {page.name} was edited during its replay, so it stays.")
            return False
        replace_record(page.path.parent, page.path.name, result.new.encode())
        state = "updated"
    print(f"{'FAULT' if result.faults else state:<9}{page.name}")
    for message in result.messages:
        print(harmless(message))
    if state == "stale":
        print(result.diff)
    return not result.faults and state != "stale"
