"""Reads a lesson's page as sections of blocks, and tells what kind each block is."""

import re
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode as Node

from labs.pages.parse import directive_of
from labs.site.dialect import PARSER

# These parts are for a learner who works alone.
LEFT_OUT = re.compile(r"If your .* is broken|Check yourself|By hand|Where to go", re.I)
CHORE = re.compile(r"\$ (cd |labs (start|check|reset) |python -m pytest$)")
PREDICTION = re.compile(r"\b[Pp]redict\b")


def sections_of(page: str) -> list[tuple[str, list[Node]]]:
    """Each heading that is taught, with its blocks."""
    sections: list[tuple[str, list[Node]]] = []
    blocks: list[Node] = []
    hidden, solution = False, None
    for block in _blocks(Node(PARSER.parse(page))):
        if block.type == "heading":
            blocks, solution = [], None
            sections.append((words_of(block), blocks))
        elif exercise_at(block):  # It goes before the solution that it follows.
            blocks.insert(len(blocks) if solution is None else solution, block)
            solution = None if solution is None else solution + 1
        elif block.type == "html_block":
            if summary := re.search(r"<summary>(.*?)</summary>", block.content):
                hidden = bool(LEFT_OUT.match(summary[1]))
                solution = len(blocks) if "solution" in summary[1].lower() else solution
            hidden = hidden and "</details>" not in block.content
        elif not hidden and not LEFT_OUT.match(words_of(block)):
            blocks.append(block)
            solution = None if exercise_at(block.previous_sibling) else solution
    return [section for section in sections if not LEFT_OUT.match(section[0])]


def _blocks(parent: Node) -> Iterator[Node]:
    """Blocks in order. A list that holds more than sentences is taken apart."""
    for block in parent.children:
        if block.type.endswith("_list") and any(
            inner.type != "paragraph"
            for item in block.children
            for inner in item.children
        ):
            for item in block.children:
                yield from _blocks(item)
        else:
            yield block


def words_of(block: Node) -> str:
    """A block's Markdown, on one line."""
    text = " ".join(each.content for each in block.walk() if each.type == "inline")
    return " ".join(re.sub(r"^\[![A-Z]+\]", "", text).split())


def is_prose(block: Node) -> bool:
    """Is it running text?"""
    return block.type in ("paragraph", "blockquote")


def predicts(block: Node) -> bool:
    """Does it ask the reader to predict?"""
    return block.type == "paragraph" and bool(PREDICTION.search(words_of(block)))


def is_figure(block: Node) -> bool:
    """Is it something for a room to look at? Commands that only set up are not."""
    if block.type != "fence":
        return block.type.endswith(("table", "_list")) or bool(image_in(block))
    if block.info == "console":
        return not all(CHORE.match(command) for command in commands_in(block))
    return block.info != "powershell" and bool(block.content.strip())


def starts_lesson(block: Node) -> bool:
    """Does it only set up, with `labs start` among its commands?"""
    typed = "\n".join(commands_in(block)) if block.type == "fence" else ""
    return "$ labs start " in typed and not is_figure(block)


def is_solution(block: Node) -> bool:
    """Is it inside a fold that holds a solution?"""
    above = block.previous_sibling
    while above and not (above.type == "html_block" and "details" in above.content):
        above = above.previous_sibling
    return bool(above and re.search(r"(?i)<summary>.*solution", above.content))


def image_in(block: Node) -> Node | None:
    """A block's first image."""
    return next((each for each in block.walk() if each.type == "image"), None)


def commands_in(block: Node) -> list[str]:
    """What is typed in a terminal block."""
    return re.findall(r"(?m)^\$ .*", block.content)


def exercise_at(block: Node | None) -> str:
    """The ID of the exercise that is done at this block, if any."""
    name, value = _directive(block)
    return value if name == "solve" else ""


def source_of(block: Node) -> str:
    """The file that the directive above a listing names."""
    name, value = _directive(block.previous_sibling)
    if name not in ("code", "file", "edit"):
        return ""
    path, *options = value.split()
    return f"`{path}`" + (", before this lesson" if "at=before" in options else "")


def _directive(block: Node | None) -> tuple[str, str]:
    return directive_of(block.token) if block and block.token else ("", "")
