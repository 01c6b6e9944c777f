"""The page that shows what a lesson changes, and the ZIP of a step."""

import difflib
import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer

from labs.curriculum.course import Course
from labs.curriculum.steps import Files, files_at, plain
from labs.site.outline import Stop
from labs.site.render import render

# "+", "-" or " "; its new number; its indent; its HTML
Line = tuple[str, int | None, int, Markup]


@dataclass(frozen=True)
class FileChange:
    """How one file differs, in parts that each have a few lines of context."""

    path: str
    state: str
    parts: list[list[Line]]
    text: str  # the whole of the new file

    def count(self, sign: str) -> int:
        """The number of lines added ("+") or removed ("-")."""
        return sum(line[0] == sign for part in self.parts for line in part)


def changes_files(course: Course, stop: Stop, full: bool) -> Files:
    """The page of a lesson's differences, and each file that it changes, whole."""
    before = course.step_before(stop.lesson)
    old, new = files_at(course, before), files_at(course, stop.lesson.id)
    paths = sorted(  # the code first, then its tests, then the rest
        {*old, *new},
        key=lambda path: (not path.endswith(".py"), path.startswith("tests/"), path),
    )
    changes = [
        file_change(path, old.get(path), new.get(path))
        for path in paths
        if old.get(path) != new.get(path)
    ]
    # A browser shows a .txt file. The generator leaves out a name with a dot first.
    whole = {
        each.path: f"changes/{stop.lesson.id}/{each.path}.txt".replace("/.", "/dot-")
        for each in changes
        if each.text
    }
    page = render(
        "changes.md",
        stop.changes,
        stop=stop,
        changes=changes,
        whole=whole,
        tests=course.tests_at(before),
        builds=[e for e in stop.lesson.exercises if full and e.todo and not e.needs],
    )
    files = {place: plain(new[path]) for path, place in whole.items()}
    return files | {stop.changes: page.encode()}


def file_change(path: str, old: bytes | None, new: bytes | None) -> FileChange:
    """Compare two versions of a file. None means that it does not exist."""
    texts = [plain(content or b"").decode() for content in (old, new)]
    before, after = (_coloured(path, text) for text in texts)
    lines = [text.removesuffix("\n").split("\n") if text else [] for text in texts]
    matcher = difflib.SequenceMatcher(None, lines[0], lines[1], autojunk=False)
    parts = []
    for group in matcher.get_grouped_opcodes(4):
        part: list[Line] = []
        for kind, old_start, old_end, start, end in group:
            if kind != "equal":
                part += [("-", None, *line) for line in before[old_start:old_end]]
            sign = " " if kind == "equal" else "+"
            part += [(sign, n + 1, *after[n]) for n in range(start, end)]
        parts.append(part)
    state = "new" if old is None else "removed" if new is None else "changed"
    return FileChange(path, state, parts, texts[1])


def zipped(files: Mapping[str, bytes], folder: str = "") -> bytes:
    """A ZIP file. It holds no dates, so the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in sorted(files.items()):
            entry = zipfile.ZipInfo(folder + path)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _coloured(path: str, text: str) -> list[tuple[int, Markup]]:
    """Each line's indent, at which it goes on when it wraps, and its HTML."""
    lexer = (PythonLexer if path.endswith(".py") else TextLexer)(stripnl=False)
    html: str = highlight(text, lexer, HtmlFormatter(nowrap=True))
    # Pygments has escaped the text. Spaces need no element of their own.
    html = html.replace('<span class="w"> </span>', " ")
    indents = (len(line) - len(line.lstrip(" ")) for line in text.split("\n"))
    return list(zip(indents, map(Markup, html.split("\n")), strict=False))
