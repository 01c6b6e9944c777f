"""The site draws what Mermaid, and so GitHub, reads in a diagram."""

import re

import pytest
from built_site import Html

from labs.curriculum.course import load_course
from labs.curriculum.shipped import course_files
from labs.site.diagrams.drawing import for_page, pictures_of
from labs.site.diagrams.reading import UnknownLineError, read_diagram
from labs.site.vendor import Package, npm_files

COURSE = load_course()
SOURCES = [
    source
    for path in course_files(COURSE)
    if path.endswith(".md")
    for source in re.findall(
        r"(?ms)^```mermaid\n(.*?)^```", (COURSE.root / path).read_text("utf-8")
    )
]
MERMAID = Package(
    "@mermaid-js/tiny@11.17.2",
    "PmFr1c5cSfNf5AngLLR98DrbvR4U5KeD7I+hQkGqG5w5Veu3QT4dG0qu9f99cpn/"
    "sKj2XxRBK0q7EL6hr9NY/A==",
    ["dist/mermaid.tiny.js"],
)
# The numbers are Mermaid's, for the kinds of line in a sequence.
AS_MERMAID_READS = """async (source) => {
  await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  if (db.getActors) {
    const lines = { 0: "solid", 1: "dashed", 2: "note", 4: "lost" };
    return [
      Object.fromEntries([...db.getActors()].map(([id, a]) => [id, a.description])),
      db.getMessages().map((m) => [m.from, m.to, m.message, lines[m.type], false]),
      {},
    ];
  }
  const groups = Object.fromEntries(
    db.getSubGraphs().map((g) => [g.id, [g.title, g.nodes.toSorted()]]));
  const nodes = [...db.getVertices()].filter(([id]) => !groups[id]);
  const lines = { normal: "solid", dotted: "dashed" };
  return [
    Object.fromEntries(nodes.map(([id, node]) => [id, node.text])),
    db.getEdges().filter((e) => e.stroke !== "invisible").map((e) =>
      [e.start, e.end, e.text, lines[e.stroke], e.type.startsWith("double")]),
    groups,
  ];
}"""


def test_each_diagram_of_the_course_can_be_drawn():
    assert len(SOURCES) > 30
    assert all(read_diagram(source).links for source in SOURCES)


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("", "pie", ""),
        ("", "flowchart LR", ""),
        ("", "sequenceDiagram", ""),
        ("flowchart LR", "a ==> b", ""),
        ("flowchart LR", "a((Round)) --> b", ""),
        ("flowchart LR", "a[One<br>two] --> b", ""),
        ("flowchart LR", "a[Words} --> b", ""),
        ("flowchart LR", "a[/Words] --> b", ""),
        ("flowchart LR\na --> b", "style a fill:red", ""),
        ("flowchart LR\na --> b", "end", ""),
        ("flowchart LR", "subgraph one", "a --> b"),
        ("flowchart LR", "subgraph one", "end\na --> one"),
        ("flowchart LR\nsubgraph one", "subgraph two", ""),
        ("flowchart LR\nsubgraph one\na\nend\nsubgraph two", "b --> one", "end"),
        ("flowchart LR\nsubgraph one\na\nend\nsubgraph two", "a --> b", "end"),
        ("sequenceDiagram", "A->>A: To itself", ""),
        ("sequenceDiagram", "loop Each day", ""),
    ],
)
def test_what_cannot_be_drawn_is_named_and_stays_text(before, line, after, capsys):
    source = f"{before}\n{line}\n{after}\n"
    with pytest.raises(UnknownLineError, match=f": {re.escape(line)}$"):
        read_diagram(source)
    assert for_page(source) == [] and line in capsys.readouterr().out


@pytest.mark.browser
def test_each_diagram_says_what_it_says_in_mermaid(chromium):
    with chromium.new_context() as context:
        page = context.new_page()
        page.add_script_tag(content=npm_files(MERMAID)["mermaid.tiny.js"].decode())
        for source in SOURCES:
            nodes, links, groups = page.evaluate(AS_MERMAID_READS, source)
            ours = read_diagram(source)
            assert {name: node.words for name, node in ours.nodes.items()} == nodes
            assert [list(link) for link in ours.links] == links
            assert {n: [t, sorted(m)] for n, (t, m) in ours.groups.items()} == groups
            said = [*nodes.values(), *(link[2] for link in links)]
            said += [title for title, _ in groups.values()]
            for picture in pictures_of(source):
                shown = "".join(Html(str(picture.svg)).text.split())
                assert all("".join(words.split()) in shown for words in said), source
                assert picture.svg.count('class="edge') == sum(
                    link[3] != "note" for link in links
                )


@pytest.mark.browser
def test_the_words_of_a_diagram_stay_text():
    words = r"R&D's \N &lt;b> é"
    for source in (f'flowchart TD\na["{words}"]', f"sequenceDiagram\nA->>B: {words}"):
        assert words in Html(str(for_page(source)[0].svg)).text
