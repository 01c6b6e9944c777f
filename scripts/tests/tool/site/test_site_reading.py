"""What a reader sees, and what they copy."""

import pytest
from site_browser import PHONE, downloaded, lesson_page

from labs.curriculum.course import load_course
from labs.curriculum.steps import files_at

pytestmark = pytest.mark.browser
COURSE = load_course()
SELECTED = """element => {
    getSelection().selectAllChildren(element);
    return getSelection().toString();
}"""

LOST_INDENT = """lines => lines.filter(line => {
    const range = new Range(), text = line.firstChild;
    const indent = text.data?.search(/\\S|$/);
    if (!indent || !line.textContent.trim()) return false;
    range.setStart(text, indent);
    range.setEndAfter(line.lastChild);
    const [first, ...rest] = [...range.getClientRects()].filter(box => box.width);
    return rest.some(box => box.left < first.left - 1);
}).map(line => line.textContent)"""
COVERED = """blocks => blocks.filter(block => {
    const range = new Range(), button = block.querySelector(".md-code__button");
    range.selectNodeContents(block.querySelector("code"));
    const [text, cover] = [range, button].map(each => each.getBoundingClientRect());
    return text.top < cover.bottom - 1;
}).map(block => block.textContent)"""


def is_inside(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    return all(
        b[start] - 1 <= a[start] and a[start] + a[size] <= b[start] + b[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_the_top_menu_comes_back_after_a_scroll(visit):
    page = visit("docs/setup.html", viewport={"width": 1400, "height": 700})
    page.evaluate("scrollTo(0, 600)")
    page.locator(".md-tabs[hidden]").wait_for(state="attached")
    page.evaluate("scrollTo(0, 0)")
    page.locator(".md-tabs:not([hidden])").wait_for()
    assert page.locator(".md-tabs").get_by_text("Manual").is_visible()


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE}], ids=["desk", "phone"])
def test_the_viewer_opens_on_the_planted_note_of_the_bad_run(visit, options):
    run = visit(lesson_page("m03-l3"), **options).locator(".viewer-run").first
    assert "refund" in run.locator(".viewer-label").inner_text()
    mark = run.locator("mark:visible")
    assert "ignore your earlier instructions" in mark.inner_text()
    title = run.locator(".viewer-step:visible .viewer-title")
    assert all(is_inside(part, run.locator(".viewer-detail")) for part in (mark, title))
    assert title.bounding_box()["y"] < mark.bounding_box()["y"]


def test_a_phone_shows_the_whole_of_a_table_and_its_title(visit):
    page = visit("docs/troubleshooting.html", viewport=PHONE)
    page.locator(".stacked").first.wait_for()
    advice = page.locator("td[data-label='What to do']").first
    assert is_inside(advice, page.locator("article"))
    page.set_viewport_size({"width": 320, "height": 600})
    page.goto(lesson_page("support-mcp-l6"))
    name = page.locator(".md-header__topic > .md-ellipsis").first
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")


def test_no_flag_breaks_across_lines(visit):
    page = visit("docs/reference.html", viewport=PHONE)
    flags = page.locator("article .flag")
    assert "--crash-at" in flags.all_text_contents()
    assert set(
        flags.evaluate_all("all => all.map(f => f.getClientRects().length)")
    ) == {1}


def test_a_copy_from_a_diff_is_the_new_code(visit):
    page = visit("changes/m02-l2.html")
    part = page.locator("pre.lines:visible:has(del):has(ins)").first
    new = "".join(data.decode() for data in files_at(COURSE, "m02-l2").values())
    copied = part.evaluate(SELECTED).strip("\n")
    assert copied.count("\n") > 3 and copied in new

    page.goto(lesson_page("m05-l3"))
    block, wanted = page.locator(".diff"), "with World(read_only=True) as world:"
    assert block.locator("code").evaluate(SELECTED).strip("\n") == wanted
    assert block.get_attribute("data-copy").strip("\n") == wanted


def test_a_changed_file_can_be_had_whole_and_wraps_at_its_indent(visit):
    page = visit("changes/m01-l2.html", viewport=PHONE)
    page.get_by_role("button", name="Show the solution").first.evaluate(
        "b => b.click()"
    )
    assert page.locator(".lines:visible > *").evaluate_all(LOST_INDENT) == []
    new = files_at(COURSE, "m01-l2")
    paths = page.locator(".file-name code").all_text_contents()
    buttons = page.get_by_text("Copy the whole file").all()
    copies = [button.get_attribute("data-clipboard-text") for button in buttons]
    assert copies == [new[path].decode() for path in paths if new.get(path)]
    links = page.get_by_text("See the whole file")
    fetched = "all => Promise.all(all.map(async a => (await fetch(a.href)).text()))"
    assert links.evaluate_all(fetched) == copies


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE}], ids=["desk", "phone"])
def test_the_copy_button_covers_no_text(visit, options):
    page = visit(lesson_page("m01-l4"), **options)
    page.locator(".terminal .md-code__button").first.wait_for()
    assert page.locator("pre:has(.md-code__button):visible").evaluate_all(COVERED) == []
    commands = page.locator(".terminal .hll")
    assert commands.evaluate_all(
        "all => all.every(c => c.scrollWidth <= c.clientWidth)"
    )


def test_a_source_page_has_a_download_and_a_way_back(visit):
    page = visit(lesson_page("m05-l1"))
    page.get_by_text("By hand, without the tool").click()
    page.get_by_role("link", name="check_overspent.py").click()
    folder = COURSE.root / "modules/m05-boundaries/exercises/overspent"
    source = folder / "check_overspent.py"
    saved = downloaded(page.get_by_text("Download this file"))
    assert saved == (source.name, source.read_bytes())
    page.get_by_text("Back to 5.1").click()
    page.wait_for_url(lesson_page("m05-l1"))
