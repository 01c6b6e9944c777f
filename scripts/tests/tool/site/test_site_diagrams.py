"""Mermaid draws each diagram, so that it can be read and moves nothing."""

import pytest
from built_site import page_names
from site_browser import ONLY_CHROMIUM, PHONE, lesson_page

pytestmark = pytest.mark.browser
# For each diagram: its shape, the size of its words, and how much of it is in sight.
MEASURE = """async () => {
  await diagramsDrawn;
  return [...document.querySelectorAll(".diagram")].map((frame) => {
    frame.click();
    const svg = frame.querySelector("svg"), box = svg.getBoundingClientRect();
    const words = getComputedStyle(svg.querySelector("p, .messageText")).fontSize;
    return {
      is_row: box.width > box.height,
      words: parseFloat(words) * box.width / svg.viewBox.baseVal.width,
      in_sight: frame.clientWidth / box.width,
    };
  });
}"""


@ONLY_CHROMIUM
def test_each_diagram_can_be_read_on_a_phone(visit, full_site):
    page, drawn = visit("index.html", viewport=PHONE), []
    assert not [url for url in page.requested if "mermaid" in url]
    for name in (n for n in page_names(full_site) if not n.startswith("slides/")):
        if 'class="diagram ' in (full_site / name).read_text(encoding="utf-8"):
            page.goto(name)
            drawn += [(name, each) for each in page.evaluate(MEASURE)]
    assert len(drawn) > 30
    assert [d for d in drawn if d[1]["words"] < 11.9 or d[1]["in_sight"] < 0.8] == []


def test_a_row_becomes_a_column_on_a_phone(visit):
    for options, is_row in (({}, True), ({"viewport": PHONE}, False)):
        [drawn] = visit(lesson_page("m01-l4"), **options).evaluate(MEASURE)
        assert drawn["is_row"] == is_row


@ONLY_CHROMIUM
@pytest.mark.parametrize("place", ["in view", "above"])
def test_nothing_moves_when_a_diagram_arrives(visit, place):
    page, held = visit("index.html", viewport=PHONE), []
    page.route("**/mermaid.tiny.js", lambda route: held.append(route))
    with page.expect_request("**/mermaid.tiny.js"):
        page.goto(lesson_page("m01-l2"), wait_until="domcontentloaded")
    words = page.get_by_text("In words:")
    top = 600 if place == "in view" else -20
    words.evaluate("(p, top) => scrollBy(0, p.getBoundingClientRect().y - top)", top)
    held[0].continue_()
    page.locator(f".diagram{'.held' if top > 0 else ':not(.held)'} svg").wait_for()
    assert words.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_diagram_follows_the_dark_mode(visit):
    page = visit(lesson_page("m01-l2"))
    for _ in ("light", "dark"):
        ours, theirs = (
            page.locator(place).first.evaluate("p => getComputedStyle(p).color")
            for place in (".diagram .node p", "article > p:not([class])")
        )
        assert ours == theirs
        page.locator("[data-md-component=palette] label:visible").click()
