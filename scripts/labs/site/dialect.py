"""Rewrites a page from GitHub's Markdown into the generator's.

On the way it makes system tabs, marks the commands in terminal blocks, and puts the
site's own parts where the page has a marker for them.
"""

import re
import textwrap
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from labs.pages.parse import directive_of, language_of

# From a directive's name and value, or "mermaid" and a diagram, to HTML or nothing.
Fill = Callable[[str, str], str]
PARSER = MarkdownIt("commonmark").enable("table")
SUMMARY = re.compile(r"<summary>.*</summary>")
BULLET = re.compile(r" *((?:[-*+]|\d+[.)]) +)")


def adapt(text: str, fill: Fill) -> str:
    """The page, as the generator must read it to show what GitHub shows."""
    text = _indent_lists(text)
    lines = text.split("\n")
    blocks = [t for t in PARSER.parse(text) if t.level == 0 and t.map]
    parts: list[str] = []
    done, caption = 0, ""
    for index, token in enumerate(blocks):
        start, end = token.map or (0, 0)
        parts += lines[done:start]
        done, source = end, "\n".join(lines[start:end])
        name, value = directive_of(token)
        if name:
            caption = _caption(name, value)
            _place(parts, fill(name, value), before_answer=name == "solve")
            continue
        if language_of(token) == "mermaid":
            source = fill("mermaid", token.content)
        elif token.type == "fence":
            source = _fence(token, caption)
            if _are_two_forms(blocks[index : index + 2]):
                source = _tab("macOS and Linux", source)
            elif _are_two_forms(blocks[max(0, index - 1) : index + 1]):
                source = _tab("Windows", source)
        elif token.type == "html_block":
            source = source.replace("<details>", '<details markdown="1">')
            source = SUMMARY.sub(_with_code, source)
        parts += ["", source, ""]
        caption = ""
    return "\n".join([*parts, *lines[done:]]).lstrip("\n")


def _with_code(summary: re.Match[str]) -> str:
    """Markdown is not read inside a fold's title, so its backticks would show."""
    return re.sub(
        r"`(.+?)`", lambda code: f"<code>{escape(code[1])}</code>", summary[0]
    )


def _indent_lists(text: str) -> str:
    """GitHub indents an item's content by its bullet's width, the generator by four."""
    lines = text.split("\n")
    shift = [0] * len(lines)
    for token in PARSER.parse(text):
        if token.type == "list_item_open" and token.map:
            start, end = token.map
            if bullet := BULLET.match(lines[start]):
                for number in range(start + 1, end):
                    shift[number] += max(0, 4 - len(bullet[1]))
    return "\n".join(
        " " * more + line if line else line
        for more, line in zip(shift, lines, strict=True)
    )


def _place(parts: list[str], html: str, before_answer: bool) -> None:
    """Add a part. An exercise goes above the hidden solution that it follows."""
    place = len(parts)
    written = [number for number, part in enumerate(parts) if part.strip()]
    if before_answer and written and parts[written[-1]].strip() == "</details>":
        place = max((n for n in written if "<details" in parts[n]), default=place)
    parts[place:place] = ["", html, ""]


def _caption(name: str, value: str) -> str:
    """The file that the next block belongs to."""
    named = re.match(r"[\w./-]+", value)
    return named[0] if named and name in ("code", "file", "edit") else ""


def _fence(token: Token, caption: str) -> str:
    language = language_of(token) or "text"
    options = f' title="{caption}"' if caption else ""
    if language == "diff":
        language = "diff .diff"  # The first name picks the lexer, and is no class.
    if language == "console":
        # Only "$ " starts a command. A shell lexer would take "$49.00" for one too.
        numbered = enumerate(token.content.split("\n"), start=1)
        commands = " ".join(str(n) for n, line in numbered if line.startswith("$ "))
        language = "text .terminal"
        options += f' hl_lines="{commands}"' if commands else ""
    return f"{token.markup} {{ .{language}{options} }}\n{token.content}{token.markup}"


def _tab(label: str, source: str) -> str:
    return f'=== "{label}"\n\n{textwrap.indent(source, "    ")}'


def _are_two_forms(pair: list[Token]) -> bool:
    languages = [language_of(token) for token in pair]
    return languages in (["bash", "powershell"], ["console", "powershell"])
