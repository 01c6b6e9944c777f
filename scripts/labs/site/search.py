"""Cuts the built pages into the sections that assets/ranking.js searches."""

import json
import posixpath
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path

from labs.curriculum.steps import Files
from labs.errors import LabsError
from labs.output import say
from labs.site.render import html_name
from labs.site.vendor import PACKAGES, npm_files

INDEX = "search-index.js"  # A script loads from the disk too, where JSON would not.
LEFT_OUT = re.compile(rb"---\n(?:.+\n)*?search:\n +exclude: true")
# In these pages, the first cell of a table's row names what the row explains.
GLOSSARY = "docs/glossary.html"
TABLES = (GLOSSARY, "docs/troubleshooting.html", "docs/reference.html")
FOR_INSTRUCTORS = ("docs/instructors.html", "teach.html")
LESSON = re.compile(r"/\d+-[^/]+$")
HEADING = re.compile(r'(?s)<h[1-3][^>]*? id="([^"]*)"[^>]*>(.*?)</h[1-3]>')
ROW = re.compile(r"(?s)<tr>\s*(<td.*?)</tr>")
HIDDEN = re.compile(r'<(\w+)[^>]*(?:data-search-exclude|class="headerlink")[^>]*>')
DEFINED = re.compile(r'<span class="n[fc]">(?!test_)(\w+)</span>')
Section = dict[str, str]


def search_library() -> Files:
    """MiniSearch, or nothing if it cannot be had. A plain build needs only Python."""
    try:
        files = npm_files(PACKAGES["minisearch"])
    except LabsError:
        say("MiniSearch needs npm, so this site gets the theme's simpler search.")
        return {}
    return {f"vendor/minisearch/{name}": content for name, content in files.items()}


def write_search_index(built: Path, sources: Files) -> None:
    """Index each page that was made from `sources`."""
    sections: list[Section] = []
    for path in sorted(path for path in sources if path.endswith(".md")):
        html = (built / html_name(path)).read_text(encoding="utf-8")
        sections += _sections(html_name(path), html, not LEFT_OUT.match(sources[path]))
    titles = {each["url"]: each["title"] for each in sections if "title" in each}
    index = [
        each | {"title": titles[each["url"]], "weight": _weight(each["url"])}
        for each in sections
        if each["url"] in titles
    ]
    text = f"window.searchIndex = {json.dumps(index, separators=(',', ':'))};\n"
    (built / INDEX).write_text(text, encoding="utf-8")


def _weight(url: str) -> float:
    """Most readers are learners. The instructors' pages name every topic in passing."""
    if url.startswith(("changes/", "source/")):
        return 0.05
    return 1.3 if LESSON.search(url) else 0.3 if url in FOR_INSTRUCTORS else 1


def _sections(url: str, html: str, whole: bool) -> Iterator[Section]:
    """Of a page that is left out, such as a diff, only its definitions are kept."""
    article = html.partition("<article")[2].partition(">")[2]
    article = _without_hidden(article.rpartition("</article>")[0])
    title = _text("".join(re.findall(r"(?s)<h1.*?</h1>", article)[:1]))
    if whole or "/" not in url:
        file = url.removesuffix(".html").removesuffix("/index").rpartition("/")[2]
        number = re.match(r"\d+\.\d+", title)
        for name in (title, f"lesson {number[0]}" if number else file):
            yield {"url": url, "title": title, "name": name}
    parts = ["", title, *HEADING.split(article)]
    for start in range(0, len(parts), 3):
        anchor, heading, body = parts[start : start + 3]
        place = {"url": url, "title": title, "anchor": anchor}
        for row in ROW.findall(body) if url in TABLES else []:
            body = body.replace(row, "")
            yield from _row(place, row)
        defines = " ".join(DEFINED.findall(body))
        if whole and (text := _text(body)):
            yield place | {"heading": _text(heading), "text": text, "defines": defines}
        elif defines:
            yield place | {"text": f"Defines {defines}"}


def _row(place: Section, html: str) -> Iterator[Section]:
    """A listed error, a flag or a word. A word also names the page that teaches it."""
    first, _, rest = html.partition("</td>")
    names, links = re.findall(r"<(?:code|strong)>(.*?)</", first) or [first], []
    if place["url"] == GLOSSARY:
        names += re.findall(r"<em>(.*?)</em>", rest)
        links = re.findall(r'href="([^"#]+)', rest.rpartition("<td")[2])
    for name in map(_text, names):
        yield place | {"name": name, "text": _text(html)}
        for link in links:
            yield {"url": posixpath.normpath(f"docs/{link}"), "name": name}


def _without_hidden(html: str) -> str:
    """Cut out each element that is marked for it, with all that it holds."""
    kept, done = [], 0
    while found := HIDDEN.search(html, done):
        kept.append(html[done : found.start()])
        done, depth = found.end(), 1
        for tag in re.compile(rf"<(/?){found[1]}\b[^>]*>").finditer(html, done):
            depth += -1 if tag[1] else 1
            if not depth:
                done = tag.end()
                break
    return "".join([*kept, html[done:]])


def _text(html: str) -> str:
    html = re.sub(r"</?(?:span|code|a|em|strong)\b[^>]*>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
