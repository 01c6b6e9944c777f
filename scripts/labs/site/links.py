"""Makes each link of a page work on the site, as it does in the repository."""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from labs.curriculum.steps import Files
from labs.site.render import relative, render

# Code is matched first, so that a link inside it is left as it is.
LINK = re.compile(
    r"(?P<code>^ *(?P<fence>`{3,})[^`\n]*\n.*?^ *(?P=fence)|`[^`\n]+`)"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<target>[^()\s]+)\)",
    re.MULTILINE | re.DOTALL,
)
MOVED = {"README.md": "about.md"}  # The front page takes the README's place.
IMAGES = (".png", ".svg")
# Files that had a page in a release. Their addresses stay.
REMOVED = ("optional/live-model/Modelfile", "optional/live-model/tickets.toml")


def removed_pages() -> dict[str, str]:
    """A page for each removed file, which leads to the README of its folder."""
    pages = {}
    for path in REMOVED:
        page = f"source/{path}.md"
        lab = relative(f"{posixpath.dirname(path)}/README.md", page)
        pages[page] = f"# `{path}`\n\nThis file was removed. See [its lab]({lab}).\n"
    return pages


@dataclass
class Links:
    """Rewrites links, and makes a page for each file or folder that one names."""

    course_files: Files
    made: Files = field(default_factory=dict)  # Those pages, and their downloads.
    bodies: dict[str, tuple[str, str]] = field(default_factory=dict)  # path and text
    ways_back: dict[str, dict[str, str]] = field(default_factory=dict)

    def rewrite(self, text: str, page: str) -> str:
        """The text of the page at this path of the course, with the site's links."""
        title = text.partition("\n")[0].lstrip("# ")

        def replace(found: re.Match[str]) -> str:
            target = urlsplit(found["target"] or "")
            if found["code"] or target.scheme or target.netloc or not target.path:
                return found[0]
            folder = posixpath.dirname(page)
            path = posixpath.normpath(posixpath.join(folder, unquote(target.path)))
            place = self._place_of(path, {MOVED.get(page, page): title})
            if place is None:  # The generator reports a dead link, and stops.
                return found[0]
            keep = target.fragment and path.endswith(".md")
            anchor = f"#{target.fragment}" if keep else ""
            return f"[{found['text']}]({relative(place, page)}{anchor})"

        return LINK.sub(replace, text)

    def _place_of(self, path: str, way_back: dict[str, str]) -> str | None:
        files = self.course_files
        if path in files and path.endswith((".md", *IMAGES)):
            return MOVED.get(path, path)
        if f"{path}/README.md" in files:
            return f"{path}/README.md"
        # The generator leaves out a name that starts with a dot.
        place = f"source/{path}.md".replace("/.", "/dot-")
        self.ways_back.setdefault(place, {}).update(way_back)
        if place in self.bodies:
            return self._make(place)
        if path in files:
            language = PurePosixPath(path).suffix.lstrip(".") or "text"
            code = files[path].decode("utf-8-sig").rstrip()
            body = f"````````{language}\n{code}\n````````\n"
        elif inside := [name for name in files if name.startswith(f"{path}/")]:
            names = {name.removeprefix(f"{path}/").split("/")[0] for name in inside}
            places = {
                name: self._place_of(f"{path}/{name}", {place: f"{path}/"})
                for name in sorted(names)
            }
            body = "".join(
                f"- [`{name}`]({relative(str(to), place)})\n"
                for name, to in places.items()
            )
        else:
            return None
        self.bodies[place] = path, body
        return self._make(place)

    def _make(self, place: str) -> str:
        """Write the page anew, with a way back to each page that has led to it."""
        path, body = self.bodies[place]
        file = place.removesuffix(".md") if path in self.course_files else None
        back = self.ways_back[place]
        head = render("source.md", place, path=path, file=file, ways_back=back)
        self.made[place] = (head + body).encode()
        self.made |= {file: self.course_files[path]} if file else {}
        return place
