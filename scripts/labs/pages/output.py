"""Turns a command's raw output into the lines of a page, and compares such lines."""

import os
import re

from labs.pages.blocks import Cut, PageError

CUT_MARK = "..."
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
PYTEST_HEADER = re.compile(
    r"platform \S+ -- Python |(rootdir|configfile|testpaths|plugins|cachedir): "
)
PYTEST_SUMMARY = re.compile(
    r"(?:=+ )?(.*(?:passed|failed|errors?|skipped|deselected|collected|tests ran))"
    r" in \d+\.\d+s(?: \([\d:]+\))?(?: =+)?"
)
ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+")


def page_lines(output: str, cut: Cut) -> list[str]:
    """The lines to show. Each run of lines that is left out becomes one `...`."""
    text = COLOUR.sub("", output)
    lines = _trim([line.rstrip() for line in text.splitlines()])
    wanted = _wanted(lines, cut)
    shown: list[str] = []
    for index, line in enumerate(lines):
        if index in wanted and not PYTEST_HEADER.match(line):
            shown.append(line)
        elif shown[-1:] != [CUT_MARK]:
            shown.append(CUT_MARK)
    if any(line.startswith("$ ") for line in shown):
        raise PageError("An output line starts with `$ `, like a command. Cut it.")
    return shown


def same(shown: list[str], actual: list[str], cut: Cut) -> bool:
    """Are two outputs equal, apart from what may differ between two runs?"""
    return [_steady(line, cut) for line in _trim(shown)] == [
        _steady(line, cut) for line in actual
    ]


def _wanted(lines: list[str], cut: Cut) -> set[int]:
    every = range(len(lines))
    if cut.head is None and cut.tail is None and cut.match is None:
        return set(every)
    wanted = set(every[: cut.head or 0])
    wanted |= set(every[max(0, len(lines) - (cut.tail or 0)) :])
    if cut.match is not None:
        wanted |= {index for index in every if re.search(cut.match, lines[index])}
    if lines and not wanted and cut.match is not None:
        raise PageError(f'No line of the output fits match="{cut.match}".')
    return wanted


def _steady(line: str, cut: Cut) -> str:
    line = ADDRESS.sub("0x", PYTEST_SUMMARY.sub(r"\1 in some seconds", line.rstrip()))
    if cut.varies is not None:
        line = re.sub(cut.varies, "\0", line)
    return line.replace("\\", "/") if os.name == "nt" else line


def _trim(lines: list[str]) -> list[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
