"""Gives a diagram's pictures: a wide one, and a narrow one for a small screen."""

from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

from markupsafe import Markup

from labs.output import say
from labs.site.diagrams.flowchart import flowcharts
from labs.site.diagrams.reading import UnknownLineError, read_diagram
from labs.site.diagrams.sequence import sequence


class Picture(NamedTuple):
    """An SVG element, and its own size in pixels. diagrams.css colours it."""

    svg: Markup
    width: float
    height: float


def for_page(source: str) -> list[Picture]:
    """The widest comes first. What was written as a column stays one."""
    pictures = pictures_of(source)
    wanted = pictures[1:] if source.startswith("flowchart TD") else pictures
    return sorted(wanted, key=lambda picture: -picture.width)


@cache
def pictures_of(source: str) -> list[Picture]:
    """Each form of a diagram. There is none if the site cannot draw it."""
    try:
        diagram = read_diagram(source)
    except UnknownLineError as error:
        say(f"{error}\nIt is shown as text. docs/site.md says what can be drawn.")
        return []
    if diagram.way == "sequence":
        return [_picture(sequence(diagram, column)) for column in (240, 170, 105)]
    return [_picture(svg) for svg in flowcharts(diagram)]


def _picture(svg: ElementTree.Element) -> Picture:
    *_, width, height = map(float, svg.attrib["viewBox"].split())
    svg.attrib |= {"width": f"{width:g}", "height": f"{height:g}", "class": "drawing"}
    text = ElementTree.tostring(svg, encoding="unicode")
    return Picture(Markup(text.replace("\n", "")), width, height)
