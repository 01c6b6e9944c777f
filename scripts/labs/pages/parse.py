"""Finds the directives and fenced blocks of a page, and what is wrong with them."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from labs.pages import directives
from labs.pages.blocks import Edit, Fault, Fence, PageError, Parsed, Save, Solve

DIRECTIVE = re.compile(r"<!--\s*([A-Za-z-]+):\s*(.*?)\s*-->", re.DOTALL)
ABOVE_A_BLOCK = ("code", "run", "file", "edit", "not-run")
CHOICES = {
    "tier": ("course", "peers", "postgres"),
    "play": ("note", "approver", "crash"),
    "chart": ("cost-growth", "pass-k", "designs"),
}
KNOWN = (*ABOVE_A_BLOCK, "solve", "replay", "viewer", *CHOICES)


def parse(text: str, *, lesson: bool) -> Parsed:
    """Parse a page. In a `lesson`, every block must say where its text comes from."""
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    page = Parsed()
    for index, token in enumerate(tokens):
        try:
            if token.type == "fence":
                _read_fence(page, tokens, index, lesson)
            elif token.type == "html_block":
                _read_comment(page, token, _at(tokens, index + 1))
            elif token.type == "code_block" and lesson:
                raise PageError("This block is indented. Use a fenced block.")
            elif any(
                child.type == "html_inline" and DIRECTIVE.match(child.content)
                for child in token.children or []
            ):
                raise PageError("A directive needs a line of its own.")
        except PageError as error:
            page.faults.append(Fault(_line(token), str(error)))
    return page


def _read_comment(page: Parsed, token: Token, following: Token) -> None:
    name, text = directive_of(token)
    if not name:
        if DIRECTIVE.search(token.content) or re.search(r"(?m)^ *```", token.content):
            raise PageError(
                "A directive or a fenced block is inside this HTML. "
                "Put a blank line before it, and nothing else on its line."
            )
    elif name not in KNOWN:
        raise PageError(f"Unknown directive {name!r}. Use {', '.join(KNOWN)}.")
    elif name in ABOVE_A_BLOCK and following.type != "fence":
        raise PageError(f"`{name}` must stand directly above a fenced block.")
    elif name in CHOICES and text not in CHOICES[name]:
        raise PageError(f"Unknown {name} {text!r}. Use {', '.join(CHOICES[name])}.")
    elif not text:
        missing = "a reason" if name == "not-run" else "a value"
        raise PageError(f"`{name}` needs {missing} after the colon.")
    elif name == "solve":
        page.blocks.append(Solve(_line(token), text))
    elif name == "viewer":
        directives.viewer(text)
    elif name == "replay":
        page.replay = text
    elif name == "tier":
        page.tier = text


def _read_fence(page: Parsed, tokens: list[Token], index: int, lesson: bool) -> None:
    token, before = tokens[index], _at(tokens, index - 1)
    name, text = directive_of(before)
    line, language = _line(token), language_of(token)
    start, end = token.map or (0, 0)
    fence = Fence(start, end, token.markup, language, token.content)
    if end - start != len(token.content.removesuffix("\n").split("\n")) + (
        2 if token.content else 1
    ):
        raise PageError("This fenced block is never closed.")

    if name == "not-run" or _is_powershell_form(tokens, index):
        return
    if name == "code":
        page.blocks.append(directives.listing(line, text, fence))
    elif name == "file":
        page.blocks.append(Save(line, directives.inner_path(text), fence.text))
    elif name == "edit":
        if language != "diff":
            raise PageError("`edit` must stand above a `diff` block.")
        page.blocks.append(Edit(line, directives.inner_path(text), fence.text))
    elif language == "console" and (lesson or page.replay):
        later = (t for t in tokens[index + 1 :] if t.type == "fence")
        paired = language_of(next(later, token)) == "powershell"
        given = text if name == "run" else ""
        page.blocks.append(
            directives.console(line, given, fence, has_powershell=paired)
        )
    elif name == "run":
        raise PageError(
            "`run` must stand above a `console` block, in a lesson or "
            "below a `replay` directive."
        )
    elif language == "mermaid":
        if not _at(tokens, index + 2).content.lstrip("*_").startswith("In words:"):
            raise PageError('A diagram needs a paragraph after it: "In words: ...".')
    elif lesson:
        raise PageError(
            "This block is unmarked. Make it a `console` block, or put a "
            "code, file, edit or not-run directive above it."
        )


def _is_powershell_form(tokens: list[Token], index: int) -> bool:
    """Is this the PowerShell form of the block directly above it?"""
    above = language_of(_at(tokens, index - 1))
    return language_of(tokens[index]) == "powershell" and above in ("bash", "console")


def directive_of(token: Token) -> tuple[str, str]:
    """The name and the value of a directive. Both are empty for any other block."""
    found = DIRECTIVE.fullmatch(token.content.strip())
    if token.type != "html_block" or not found or "-->" in found[2]:
        return "", ""
    return found[1].lower(), found[2]


def _at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else Token("nothing", "", 0)


def language_of(token: Token) -> str:
    """The language of a fenced block. It is empty for any other block."""
    return token.info.strip().partition(" ")[0].lower() if token.type == "fence" else ""


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1
