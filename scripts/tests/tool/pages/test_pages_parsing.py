"""How a page is read: its directives, commands, listings, diffs and output."""

import pytest

from labs.pages.blocks import Cut, PageError
from labs.pages.edits import apply_diff
from labs.pages.listings import excerpt
from labs.pages.output import page_lines, same
from labs.pages.parse import parse

BLOCK = "```python\nx = 1\n```\n"
SOURCE = """LIMIT: int = (
    3
)


class Shop:
    @property
    def name(self):
        return "a"
"""


def console(command, options=""):
    above = f"<!-- run: {options} -->\n" if options else ""
    return f"{above}```console\n$ {command}\n```\n"


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        (BLOCK, 1, "unmarked"),
        (f"- A list\n\n  > {BLOCK}".replace("\nx = 1\n", "\n  > "), 3, "unmarked"),
        ("Text.\n\n    x = 1\n", 3, "indented"),
        ("<!-- not-run: a reason -->\n```text\nx\n", 2, "never closed"),
        ("<!-- cod: a.py -->\n", 1, "Unknown directive 'cod'"),
        ("<!-- code: a.py -->\nText.\n", 1, "directly above"),
        (f"<!-- code: a.py when=before -->\n{BLOCK}", 2, "Unknown option 'when'"),
        (f"<!-- not-run: -->\n{BLOCK}", 1, "needs a reason"),
        (f"<!-- file: ../a.py -->\n{BLOCK}", 2, "inside the project"),
        (f"<!-- file: C:/a.py -->\n{BLOCK}", 2, "inside the project"),
        (f"<!-- edit: a.py -->\n{BLOCK}", 2, "`diff` block"),
        (f"<!-- run: head=1 -->\n{BLOCK}", 2, "`console` block"),
        ("<!-- viewer: run T-1 | head -->\n", 1, "Shells differ"),
        ("<!-- viewer: runs; ; runs -->\n", 1, "empty command"),
        ("<!-- chart: pie -->\n", 1, "Unknown chart"),
        ("Text <!-- solve: a --> more.\n", 1, "line of its own"),
        (f"<details>\n<summary>A</summary>\n{BLOCK}", 1, "blank line"),
        ("```mermaid\ngraph LR\n```\n\nSo it goes.\n", 1, "In words:"),
        ("```console\noutput\n```\n", 1, "starts with a line"),
        (console("python", "head=few"), 2, "number of lines"),
        (console("python", 'match="("'), 2, "not a regular expression"),
        (console("python", "exit=1,0"), 2, "one for each command"),
        (console("python a.py | more"), 1, "Shells differ"),
        (console("python -c 'x'"), 1, "Shells differ"),
        (console('python a.py "I paid $40"'), 1, "Shells differ"),
        (console("A=b python a.py"), 1, "PowerShell"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, expected):
    [fault] = parse(text, lesson=True).faults
    assert fault.line == line
    assert expected in fault.message


@pytest.mark.parametrize(
    "text",
    [
        "```mermaid\ngraph LR\n```\n\nIn words: a box.\n",
        "<!-- not-run: a shell -->\n```bash\na\n```\n\n```powershell\na\n```\n",
        "<!-- not-run: a model -->\n```console\n$ a | b\n```\n",
        '<!-- A plain comment -->\n<!-- viewer: run T-1; runs mark="x" -->\n',
        "Write `<!-- solve: a -->` to solve it.\n",
    ],
)
def test_these_need_no_replay(text):
    page = parse(text, lesson=True)
    assert (page.faults, page.blocks) == ([], [])


def test_a_manual_page_is_replayed_only_if_it_asks():
    text = BLOCK + console("labs list")
    assert parse(text, lesson=False).blocks == []
    assert len(parse(f"<!-- replay: start -->\n{text}", lesson=False).blocks) == 1


def test_a_command_has_words_variables_and_a_status():
    text = console('labs list\n$ A=b python --text "It\'s (not) here"', "exit=2")
    [block] = parse(f"{text}\n```powershell\nx\n```\n", lesson=True).blocks
    first, second = block.commands
    assert (first.status, second.status, second.line) == (0, 2, 4)
    assert second.words == ["python", "--text", "It's (not) here"]
    assert second.variables == {"A": "b"}


def test_a_listing_is_cut_by_name():
    assert excerpt(SOURCE, "a.py", "LIMIT") == ["LIMIT: int = (", "    3", ")"]
    assert excerpt(SOURCE, "a.py", "Shop.name")[:2] == ["@property", "def name(self):"]
    assert excerpt(SOURCE, "a.py", None) == SOURCE.splitlines()
    with pytest.raises(PageError, match=r"Did you mean Shop\.name"):
        excerpt(SOURCE, "a.py", "Shop.names")


def test_a_diff_applies_only_where_it_fits_once():
    assert apply_diff("a\nb\na\nc\n", " a\n-c\n+d\n@@\n-b\n", "f") == "a\na\nd\n"
    for diff in ("-a\n+d\n", "-z\n", "+d\n", "b\n+d\n"):
        with pytest.raises(PageError):
            apply_diff("a\nb\na\n", diff, "f")


def test_cut_lines_become_dots():
    output = "a\nb\nc\nd\ne\n"
    assert page_lines(output, Cut(head=1, tail=1)) == ["a", "...", "e"]
    assert page_lines(output, Cut(match="[bc]")) == ["...", "b", "c", "..."]
    assert page_lines(output, Cut(tail=9)) == list("abcde")
    assert page_lines("rootdir: /a\nplugins: b\nc\n", Cut()) == ["...", "c"]
    with pytest.raises(PageError, match="No line"):
        page_lines(output, Cut(match="z"))


def test_only_timings_and_declared_parts_may_vary():
    shown = ["==== 3 passed in 0.10s ===="]
    assert same(shown, ["= 3 passed in 61.10s (0:01:01) ="], Cut())
    assert not same(shown, ["==== 4 passed in 0.10s ===="], Cut())
    assert not same(["port 1"], ["port 22"], Cut())
    assert same(["port 1"], ["port 22"], Cut(varies=r"\d+"))
    assert not same(["port 1"], ["fort 22"], Cut(varies=r"\d+"))
