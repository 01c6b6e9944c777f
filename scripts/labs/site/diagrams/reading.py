"""Reads the part of Mermaid's language that the course uses, and refuses the rest."""

import re
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from labs.errors import LabsError

SHAPES = {"([])": "end", "[()]": "store", "[//]": "event", "[]": "step", "{}": "choice"}
NODE = re.compile(
    r"""(?P<id>\w+)
    (?: (?P<opens> \(\[ | \[\( | \[/ | \[ | \{ )
        (?: "(?P<quoted>[^"<`]+)" | (?P<words>[^][(){}"<`]+?) )
        (?P<shuts> \]\) | \)\] | /\] | \] | \} ) )?""",
    re.VERBOSE,
)
LINK = re.compile(
    r"""\ (?P<back><)?
    (?: (?: --> | -\.-> | ~~~ ) (?: \|(?P<piped>[^|<`]+)\| )?
      | --\ (?P<words>[^<`]+?)\ --> | -\.\ (?P<dotted>[^<`]+?)\ \.-> )\ """,
    re.VERBOSE,
)
SUBGRAPH = re.compile(r'subgraph (\w+)(?: ?\["?([^]"]+)"?\])?')
PARTICIPANT = re.compile(r"participant (\w+)(?: as (.+))?")
MESSAGE = re.compile(r"(\w+)(->>|-->>|--x)(?!\1:)(\w+): ([^<]+)")
NOTE = re.compile(r"Note over (\w+),(\w+): ([^<]+)")
MESSAGES = {"->>": "solid", "-->>": "dashed", "--x": "lost"}


class Node(NamedTuple):
    """A box of a flowchart, or a participant of a sequence."""

    words: str
    shape: str = "step"


class Link(NamedTuple):
    """An arrow. In a sequence, it may be a note over its two ends."""

    start: str
    end: str
    words: str
    line: str
    both_ways: bool = False


@dataclass
class Diagram:
    """What a diagram says, with no word on where its parts go."""

    way: str  # "LR" or "TD" for a flowchart, or "sequence"
    nodes: dict[str, Node] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    groups: dict[str, tuple[str, list[str]]] = field(default_factory=dict)


class UnknownLineError(LabsError):
    """The line may be good Mermaid, but the site cannot draw it."""

    def __init__(self, line: str) -> None:
        super().__init__(f"The site cannot draw this line of a diagram: {line}")


def read_diagram(source: str) -> Diagram:
    """A flowchart or a sequence diagram."""
    first, *lines = [line.strip() for line in source.strip().split("\n")]
    if lines and first == "sequenceDiagram":
        return _sequence([line for line in lines if line])
    if lines and first in ("flowchart LR", "flowchart TD"):
        return _flowchart(first[-2:], [line for line in lines if line])
    raise UnknownLineError(first)


def _sequence(lines: list[str]) -> Diagram:
    diagram = Diagram("sequence")
    for line in lines:
        if found := PARTICIPANT.fullmatch(line):
            diagram.nodes[found[1]] = Node(found[2] or found[1])
            continue
        if found := MESSAGE.fullmatch(line):
            link = Link(found[1], found[3], found[4], MESSAGES[found[2]])
        elif found := NOTE.fullmatch(line):
            link = Link(found[1], found[2], found[3], "note")
        else:
            raise UnknownLineError(line)
        diagram.links.append(link)
        for name in (link.start, link.end):
            diagram.nodes.setdefault(name, Node(name))
    return diagram


def _flowchart(way: str, lines: list[str]) -> Diagram:
    diagram, rest, grouped = Diagram(way), iter(lines), set[str]()
    for line in rest:
        if not (group := SUBGRAPH.fullmatch(line)):
            _chain(line, diagram)
            continue
        grouped.add(group[1])
        members: list[str] = []
        for inner in rest:
            if inner == "end":
                break
            members += _chain(inner, diagram)
            if grouped.intersection(members):  # A group holds only nodes of its own.
                raise UnknownLineError(inner)
        if not members or inner != "end":
            raise UnknownLineError(line)
        grouped.update(members)
        diagram.groups[group[1]] = (group[2] or group[1], list(dict.fromkeys(members)))
    for name in diagram.groups:  # An arrow may start or end at a whole group.
        diagram.nodes.pop(name, None)
    return diagram


def _chain(line: str, diagram: Diagram) -> list[str]:
    """Add a line such as `a & b -- yes --> c[Words] --> d`, and name its nodes."""
    named, at = _nodes(line, 0, diagram)
    starts = named
    while link := LINK.match(line, at):
        ends, at = _nodes(line, link.end(), diagram)
        words = (link["piped"] or link["words"] or link["dotted"] or "").strip('"')
        drawn = "dashed" if link[0].lstrip(" <").startswith("-.") else "solid"
        if link[0] != " ~~~ ":  # That is no arrow, only a hint for Mermaid's layout.
            diagram.links += [
                Link(start, end, words, drawn, bool(link["back"]))
                for start, end in product(starts, ends)
            ]
        named, starts = [*named, *ends], ends
    if at < len(line):
        raise UnknownLineError(line)
    return named


def _nodes(line: str, at: int, diagram: Diagram) -> tuple[list[str], int]:
    """Add the nodes that stand here. Gives their names, and where they stop."""
    if not (found := NODE.match(line, at)) or found["id"] == "end":
        raise UnknownLineError(line)
    name = found["id"]
    diagram.nodes.setdefault(name, Node(name))
    if found["opens"]:
        if not (shape := SHAPES.get(found["opens"] + found["shuts"])):
            raise UnknownLineError(line)
        diagram.nodes[name] = Node(found["quoted"] or found["words"], shape)
    if not line.startswith(" & ", found.end()):
        return [name], found.end()
    others, at = _nodes(line, found.end() + 3, diagram)
    return [name, *others], at
