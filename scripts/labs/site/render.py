"""Fills the site's templates. Every value is escaped, so text stays text."""

import posixpath
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("labs.site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_without_fences,
    )


def _without_fences(value: object) -> Markup:
    """Markdown looks for code fences even inside HTML, so a value must show none."""
    text = str(escape(value)).replace("```", "&#96;" * 3).replace("~~~", "&#126;" * 3)
    return Markup(text)


def render(template: str, page: str, **values: object) -> str:
    """A template's text for the page at this path. It can call `url(path)`."""

    def url(path: str) -> str:
        return relative(html_name(path), page)

    text = _templates().get_template(template).render(url=url, **values)
    return f"{text}\n"


def relative(path: str, page: str) -> str:
    """The way from a page to another file of the site."""
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(page)}")


def html_name(path: str) -> str:
    """The name that the generator gives to a file."""
    if posixpath.basename(path) == "README.md":
        return path.removesuffix("README.md") + "index.html"
    return path.removesuffix(".md") + ".html" if path.endswith(".md") else path
