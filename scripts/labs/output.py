"""Print plain text, 80 columns wide, that is the same on every terminal."""

import difflib
import re
import sys
import textwrap
from collections.abc import Iterable

from labs.errors import LabsError

WIDTH = 80
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """Replace the characters that a terminal would take as instructions."""
    return CONTROL.sub("?", text.replace("\r\n", "\n"))


def wrap(text: str, indent: str = "") -> str:
    """Wrap prose. An indented line is a command or code, so it stays whole."""
    return "\n".join(
        indent + line
        if line.startswith(" ")
        else textwrap.fill(
            line,
            WIDTH,
            initial_indent=indent,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in harmless(text).split("\n")
    )


def say(text: str = "", indent: str = "") -> None:
    """Print wrapped text."""
    print(wrap(text, indent))


def say_next(text: str) -> None:
    """End a command by saying what to do next."""
    say(f"\nNext: {text}")


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to add to a refusal, if one of the known names is close."""
    close = difflib.get_close_matches(typed[:100], known, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def has_terminal() -> bool:
    """Whether a person can be asked."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str, yes: bool) -> bool:
    """True after `--yes`, or if a person agrees. Without a terminal, never ask."""
    import typer  # Not at the top: the site runs this file in a browser, with no Typer.

    return yes or (has_terminal() and typer.confirm(question))


def agree(question: str, yes: bool) -> None:
    """Refuse to go on, unless the user confirms."""
    if not confirm(question, yes):
        raise LabsError("Nothing was changed. To go ahead, add --yes.")


def quoted(path: str) -> str:
    """A path as one word of a command. Single quotes suit PowerShell and sh alike."""
    if all(c.isalnum() or c in "./-_" for c in path):
        return path
    return "'" + path.replace("'", "?") + "'"
