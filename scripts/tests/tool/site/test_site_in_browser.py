"""The full site's pages in a real browser."""

import shutil

import pytest
from built_site import link_faults, page_names
from site_browser import ONLY_CHROMIUM, PHONE, SUB_PATH, build_full, lesson_page

from labs.curriculum.course import load_course
from labs.site.build import Generator
from labs.site.vendor import Package, npm_files
from labs.site.viewer import viewer_html

pytestmark = pytest.mark.browser
COURSE = load_course()
AXE = Package(
    "axe-core@4.14.1",
    "FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASy"
    "FNNtuFooJpZe37OgudVGtQ==",
    ["axe.min.js"],
)
LOOKS = {
    "light": {"color_scheme": "light"},
    "dark": {"color_scheme": "dark"},
    "phone": {"viewport": PHONE, "has_touch": True},
}


def serious_faults(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    page.add_script_tag(content=npm_files(AXE)["axe.min.js"].decode())
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [
        f"{page.url} {rule['id']}: {node['html'][:120]} {node['failureSummary']}"
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"][:3]
    ]


@ONLY_CHROMIUM  # Firefox takes two minutes.
def test_every_page_loads_and_fits_a_phone(visit, full_site):
    assert link_faults(full_site) == []
    page = visit("index.html", viewport=PHONE)
    # The decks have a test of their own, and are scaled to any screen.
    for name in (n for n in page_names(full_site) if not n.startswith("slides/")):
        page.goto(name)
        assert page.evaluate("document.body.scrollWidth") <= PHONE["width"], name
    assert not [url for url in page.requested if "/pyodide/" in url or "/ace/" in url]


@ONLY_CHROMIUM
@pytest.mark.parametrize("look", LOOKS)
def test_axe_finds_nothing_serious(visit, look):
    """One page of each kind: between them they have every part that the site makes."""
    page = visit("index.html", **LOOKS[look])
    faults = serious_faults(page)
    others = ["docs/setup.html", "downloads.html", "changes/m02-l4.html"]
    for name in [*others, *map(lesson_page, ["m03-l1", "m04-l1", "m05-l2", "m04-l3"])]:
        page.goto(name)
        faults += serious_faults(page)
    page.goto(lesson_page("m01-l2"))
    page.get_by_text("Open the editor").first.click()
    page.locator(".ace_keyword").first.wait_for()
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    faults += serious_faults(page)
    page.goto("downloads.html")
    page.get_by_role("button", name="Search", exact=True).click()
    page.get_by_role("searchbox").fill("approval")
    page.locator(".search a").first.wait_for()
    assert faults + serious_faults(page) == []


def test_copying_takes_only_the_commands(visit):
    page = visit(
        lesson_page("m01-l1"), permissions=["clipboard-read", "clipboard-write"]
    )
    block = page.locator(".terminal", has_text="$ python -m resolver run T-90103").first
    assert "Proposal" in block.inner_text()
    block.get_by_title("Copy to clipboard").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "python -m resolver run T-90103"


def test_the_system_and_dark_mode_stay_chosen(visit):
    page = visit("docs/setup.html")
    page.locator(".tabbed-labels").get_by_text("Windows").first.click()
    page.get_by_title("Switch to dark mode").click()
    page.goto("downloads.html")
    assert page.get_by_text("Activate.ps1").is_visible()
    assert page.get_attribute("body", "data-md-color-scheme") == "slate"
    page.goto(lesson_page("support-mcp-l2"))
    fold = page.locator("details:has(.tabbed-set)").first
    fold.locator("summary").click()
    fold.locator(".language-powershell").first.wait_for()


def test_the_next_link_leads_to_the_next_lesson(visit):
    page = visit(lesson_page("m01-l1"))
    page.locator(".md-footer__link--next").click()
    page.wait_for_url(lesson_page("m01-l2"))
    assert page.locator("h1").inner_text().startswith("1.2")


def test_the_viewer_steps_by_button_and_by_key(visit):
    before, after = visit(lesson_page("m01-l2")).locator(".viewer-run").all()
    assert before.bounding_box()["y"] == after.bounding_box()["y"]
    shown = after.locator(".viewer-step:visible")
    after.get_by_role("button", name="Look here").press("Home")
    after.get_by_role("button", name="Next step").click()
    assert "Asks for list_orders" in shown.inner_text()
    after.locator("[aria-current]").press("End")
    assert "refund $38.00" in shown.inner_text()
    before.locator(".viewer-entry").last.click()
    assert "escalate" in before.locator(".viewer-step:visible").inner_text()


@ONLY_CHROMIUM  # Playwright cannot turn Firefox's scripts off.
def test_a_page_is_whole_without_scripts(browser, full_site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((full_site / lesson_page("m04-l3")).as_uri())
        assert page.locator(".viewer").get_by_text("The process dies").last.is_visible()
        assert page.get_by_text("In words:").first.is_visible()


def test_markup_in_a_ticket_shows_as_text(visit, tmp_path):
    markup = "</pre><img src=x onerror=alert(1)><script>alert(2)</script> **b** &amp;"
    for folder in ("modules", "snapshots"):
        shutil.copytree(COURSE.root / folder, tmp_path / folder)
    tickets = tmp_path / "snapshots/start/data/tickets.toml"
    text = tickets.read_text(encoding="utf-8")
    changed = text.replace("Hello, the table lamp", f"{markup} The table lamp", 1)
    tickets.write_text(changed, encoding="utf-8")
    lesson = COURSE.name_of(COURSE.page(COURSE.lesson("m01-l1")))
    html = viewer_html(load_course(tmp_path), 'run T-90103 before=""', lesson)
    page = visit("index.html")
    page.set_content(html)
    page.add_script_tag(url="assets/viewer.js")
    assert markup in page.locator(".viewer-step:visible").inner_text()
    assert page.locator(".viewer img, .viewer script").count() == 0


@ONLY_CHROMIUM
def test_zensical_builds_the_same_site(visit, full_site):
    other = full_site.parent / "zensical"
    build_full(other, generator=Generator.ZENSICAL)
    assert page_names(other) == page_names(full_site)
    assert link_faults(other) == []
    page = visit(lesson_page("m04-l3"), path_of_site="some/zensical")
    assert SUB_PATH not in page.url
    assert page.locator(".viewer-entry").count() > 10
    page.locator(".diagram svg").first.wait_for()
    page.get_by_role("button", name="Search", exact=True).click()
    page.get_by_role("searchbox").fill("--crash-at")
    assert "Command reference" in page.locator(".search a").first.inner_text()
