"""Writes the command reference from the help of the two programs."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import typer

from labs.cli import build_app
from labs.curriculum.course import Course
from labs.scratch.home import last_snapshot
from labs.site.runs import probe

REFERENCE = "docs/reference.md"
OPENING = """\
# Command reference

`labs site reference` writes this page from the commands' own help.

## The course tool

In the course's top folder, `labs` means `python3 scripts/run.py`. It exits with 0 if
all is well, 1 if a check failed, and 2 after a wrong call or a refusal. A STEP is a
snapshot's name, or a lesson's ID, which means the state after that lesson.
"""
PROJECT = """\
## The project

Run these in your project. They are shown as they are at the end of the course. An
earlier step has fewer commands and options: `python -m resolver --help` lists yours.
"""
Row = tuple[str, str, object]  # what to type, its help, and its default
Command = tuple[str, str, list[Row]]  # its name, its help, and its arguments


def reference_page(course: Course) -> str:
    """The text of docs/reference.md."""
    tool = _tool_commands("labs", typer.main.get_command(build_app()))
    project = [
        (f"python -m resolver {each['name']}", each["help"], each["rows"])
        for each in probe(course, last_snapshot(course), "describe_commands.py", [[]])
    ]
    return "\n".join([OPENING, *_sections(list(tool)), PROJECT, *_sections(project)])


def _sections(commands: list[Command]) -> Iterator[str]:
    """An option that several commands have is explained once, before them."""
    lines = {name: [_line(*row) for row in rows] for name, _, rows in commands}
    counts = Counter(line for each in lines.values() for line in each)
    options = [line for line in counts if line.startswith("| `--")]
    shared = {line: line.split("`")[1] for line in options if counts[line] > 2}
    yield "Several commands share these options:\n" + _table(sorted(shared))
    for name, summary, _ in commands:
        text = f"### `{name}`\n\n{' '.join(summary.split())}\n"
        if also := [shared[line].split()[0] for line in lines[name] if line in shared]:
            text += f"Shared options: {', '.join(f'`{each}`' for each in also)}.\n"
        yield text + _table([line for line in lines[name] if line not in shared])


def _tool_commands(name: str, command: Any) -> Iterator[Command]:
    if children := getattr(command, "commands", None):
        for word in sorted(children):
            yield from _tool_commands(f"{name} {word}", children[word])
    else:
        context = typer.Context(command)
        records = (each.get_help_record(context) for each in command.params)
        rows = [_row(*record) for record in records if record]
        yield name, command.help or "", rows


def _row(typed: str, said: str) -> Row:
    """Take apart a line of Typer's help: `--at <str>`, `A step.  [default: start]`."""
    typed = re.sub(r"<(?:list\[)?(\S+\|[^\s\]]+)\]?>", r"\1", typed)
    typed = re.sub(r"^(-.*) <(?:int|float).*", r"\1 N", typed)
    typed = re.sub(r"^(-.*?(\w+)) <.*", lambda m: f"{m[1]} {m[2].upper()}", typed)
    typed = re.sub(r" <.*", "", typed)
    meaning, _, notes = f"  {said}".partition("  [")
    default = re.match(r"default: ([^;\]]+)", notes)
    return typed, meaning.strip(), default and default[1].replace("\\", "/")


def _table(lines: list[str]) -> str:
    return "".join(["\n| Argument | Meaning |\n|---|---|\n", *lines]) if lines else ""


def _line(typed: str, meaning: str, default: object) -> str:
    words = [meaning.rstrip(".")] if meaning else []
    # A bar would end the cell, even inside code.
    typed, *others = typed.split("|")
    if others:
        typed, _, first = typed.rpartition(" ")
        words.append("One of " + ", ".join(f"`{c}`" for c in [first, *others]))
        typed = f"{typed} NAME".strip()
    words += [f"Default: `{default}`"] if default else []
    said = "".join(f"{_sentence(each)} " for each in words)
    return f"| `{typed}` | {said}|\n"


def _sentence(words: str) -> str:
    """A list of values keeps its small letter, as that is how they are typed."""
    is_list = words.split()[0].endswith(",")
    return f"{words}." if is_list else f"{words[0].upper()}{words[1:]}."
