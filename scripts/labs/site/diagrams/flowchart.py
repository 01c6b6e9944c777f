"""Lays a flowchart out with Graphviz, which runs on Node.js as WebAssembly."""

import json
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path
from xml.etree import ElementTree

from labs.errors import LabsError
from labs.site.diagrams.reading import Diagram, Link
from labs.site.vendor import Package, npm_files

GRAPHVIZ = Package(
    "@viz-js/viz@3.31.0",
    "r7zlQdRvcwvIpjHGgs+KNWHeE/P5/Dq7k8ZAKaMCbZqomxCBJV78gVuQYaHzFVca"
    "+kB0mX0fMW9UFevCOBG50A==",
    ["dist/viz.cjs"],
)
PROGRAM = """
const graphs = JSON.parse(require("fs").readFileSync(0, "utf8"));
require("./viz.cjs").instance().then((viz) => {
  const drawn = graphs.map((dot) => viz.renderString(dot, { format: "svg_inline" }));
  console.log(JSON.stringify(drawn));
});
"""
# Graphviz knows the widths of Arial's letters, and diagrams.css asks for that font.
SETTINGS = """
graph [fontname=Arial fontsize=13 bgcolor=transparent compound=true style=rounded
       nodesep=0.25 labeljust=l pad=0.04]
node [fontname=Arial fontsize=15 shape=box style=rounded margin="0.16,0.1" width=0.9]
edge [fontname=Arial fontsize=14 arrowsize=0.8]
"""
SHAPES = {
    "store": "shape=cylinder style=solid",
    "choice": 'shape=hexagon style=solid margin="0.02,0.03"',
}
LEFT_TO_CSS = ("id", "fill", "stroke", "font-family")


def flowcharts(diagram: Diagram) -> list[ElementTree.Element]:
    """The diagram as SVG, twice: from left to right, and from top to bottom."""
    library = npm_files(GRAPHVIZ)["viz.cjs"]
    if not (node := shutil.which("node")):
        raise LabsError("Diagrams need Node.js. Install it, or leave out --full.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "viz.cjs").write_bytes(library)
        Path(folder, "draw.cjs").write_text(PROGRAM, encoding="utf-8")
        done = subprocess.run(
            [node, "draw.cjs"],
            cwd=folder,
            input=json.dumps([_dot(diagram, way) for way in ("LR", "TD")]),
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    if done.returncode:
        raise LabsError(f"Node.js could not draw a diagram:\n{done.stderr[-500:]}")
    return [_plain(ElementTree.fromstring(svg)) for svg in json.loads(done.stdout)]


def _dot(diagram: Diagram, way: str) -> str:
    gap = 0.45 if any(link.both_ways for link in diagram.links) else 0.3
    lines = [SETTINGS, f"ranksep={gap} rankdir={'LR' if way == 'LR' else 'TB'}"]
    # From left to right, Graphviz puts the first group at the bottom.
    for name in reversed(diagram.groups) if way == "LR" else diagram.groups:
        title, members = diagram.groups[name]
        inside = " ".join(f'"{member}"' for member in members)
        lines.append(f"subgraph cluster_{name} {{label={_label(title, 28)} {inside}}}")
    for name, (words, shape) in diagram.nodes.items():
        width = 17 if way == "LR" else 24
        if shape == "choice":  # A hexagon is wider than its words.
            width = max(12, len(words) * 2 // 5)
        label = _label(words, width)
        lines.append(f'"{name}" [label={label} class={shape} {SHAPES.get(shape, "")}]')
    lines += [_arrow(diagram, link) for link in diagram.links]
    return "digraph {{\n{}\n}}".format("\n".join(lines))


def _arrow(diagram: Diagram, link: Link) -> str:
    start, end = link.start, link.end
    options = f"style={link.line} dir={'both' if link.both_ways else 'forward'}"
    if link.words:
        options += f" label={_label(link.words, 14, margin=' ')}"
    if start in diagram.groups:
        options += f" ltail=cluster_{start}"
        start = diagram.groups[start][1][-1]
    if end in diagram.groups:
        options += f" lhead=cluster_{end}"
        end = diagram.groups[end][1][0]
    return f'"{start}" -> "{end}" [{options}]'


def _label(words: str, width: int, margin: str = "") -> str:
    lines = textwrap.wrap(words, width, break_long_words=False, break_on_hyphens=False)
    text = "\n".join(f"{margin}{line}{margin}" for line in lines)
    return json.dumps(text.replace("&", "&amp;"), ensure_ascii=False)


def _plain(svg: ElementTree.Element) -> ElementTree.Element:
    """Without colours, tooltips, and IDs that would occur twice in a page."""
    for element in list(svg.iter()):
        element.tag, element.tail = element.tag.rpartition("}")[2], None
        element.text = element.text if element.tag == "text" else None
        for name in LEFT_TO_CSS:
            element.attrib.pop(name, None)
        element[:] = [child for child in element if not child.tag.endswith("title")]
    for title in svg.findall(".//g[@class='cluster']/text"):
        svg[0].append(title)  # so that it lies over an arrow that crosses it
        title.set("class", "title")
    for group in svg.iterfind(".//g[@class='cluster']"):
        group[:] = group.findall("path")
    return svg
