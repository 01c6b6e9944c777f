"""Reads the HTML of a built site, for the tests of both tiers."""

import posixpath
from collections import Counter
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit


class Html(HTMLParser):
    """A page's tags, anchors, links, and the files that it loads."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.loads = Counter(), set(), [], []
        self.text = ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        values = dict(attrs)
        self.tags[tag] += 1
        self.ids.add(values.get("id"))
        if target := values.get("href") or values.get("src"):
            is_link = tag == "a" or values.get("rel") == "canonical"
            (self.links if is_link else self.loads).append(target)

    def handle_data(self, data):
        self.text += data


def page_names(site):
    """Every page but 404.html, whose links depend on the site's address."""
    names = (path.relative_to(site).as_posix() for path in site.rglob("*.html"))
    return sorted(name for name in names if name != "404.html")


def link_faults(site):
    """Dead links and anchors, paths that break under a sub-path, and outside files."""
    pages = {name: Html((site / name).read_text("utf-8")) for name in page_names(site)}
    faults = []
    for name, page in pages.items():
        for target in {*page.links, *page.loads}:
            url = urlsplit(target)
            if url.scheme or url.netloc:
                good = target not in page.loads
            else:
                path = posixpath.join(posixpath.dirname(name), unquote(url.path))
                path = posixpath.normpath(path) if url.path else name
                anchor = unquote(url.fragment)
                good = not path.startswith(("/", "..")) and (site / path).exists()
                good = good and (not anchor or anchor in pages[path].ids)
            faults += [] if good else [f"{name}: {target}"]
    return faults
