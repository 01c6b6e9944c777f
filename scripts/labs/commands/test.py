"""`labs test`: run the course's own tests."""

import subprocess

import typer

from labs.curriculum.course import find_course
from labs.errors import LabsError
from labs.output import say_next
from labs.runtime.envs import cached_python

SETTINGS = {
    "context_settings": {"allow_extra_args": True, "ignore_unknown_options": True}
}
NO_TIER = "not (course or browser or peers or postgres or windows or model)"


def command(context: typer.Context) -> None:
    """Run the course's own tests. Arguments go to pytest: -m course picks a tier."""
    root = find_course()
    if not (root / "scripts/tests").is_dir():
        raise LabsError(
            "The course's own tests come only with a checkout. To test your project, "
            "run this in it:\n  python -m pytest"
        )
    python = cached_python(root / "scripts/requirements-dev.txt")
    # pytest takes the last -m and -n that it is given, so the user's own win.
    defaults = ["-q", "-n", "auto", "--dist", "worksteal", "-m", NO_TIER]
    status = subprocess.call(
        [python, "-m", "pytest", *defaults, *context.args], cwd=root
    )
    if status:
        say_next("fix what pytest reports above. Add `--lf` to run only what failed.")
        raise typer.Exit(2 if status == 4 else 1)  # pytest's 4 is a wrong call
    say_next("nothing to fix. docs/maintaining.md lists the tiers of tests.")
