"""Lays out a sequence diagram: participants in columns, and messages in rows."""

import textwrap
from xml.etree import ElementTree

from labs.site.diagrams.reading import Diagram
from labs.site.render import render

LETTER, LINE, HEAD = 7.2, 17, 36  # in pixels, as are the columns


def sequence(diagram: Diagram, column: int) -> ElementTree.Element:
    """The diagram as SVG, with its participants this far apart."""
    half = max(len(node.words) for node in diagram.nodes.values()) * 4 + 10
    column = max(column, 2 * half + 8)
    places = {name: half + 1 + n * column for n, name in enumerate(diagram.nodes)}
    rows, bottom = [], HEAD
    for link in diagram.links:
        start, end = places[link.start], places[link.end]
        room = max(abs(end - start), column) - 12
        lines = textwrap.wrap(link.words, int(room / LETTER), break_long_words=False)
        top = bottom + 12
        bottom = top + LINE * len(lines) + 6
        rows.append((link.line, start, end, top, bottom, lines))
    return ElementTree.fromstring(
        render(
            "sequence.html",
            "",
            heads=[(places[name], node.words) for name, node in diagram.nodes.items()],
            rows=rows,
            width=max(places.values()) + half + 1,
            height=bottom + 14,
            half=half,
            head=HEAD,
            line=LINE,
        )
    )
