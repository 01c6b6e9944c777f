"""The decks, opened from the disk with no network, and the questions in a page."""

import re
import shutil

import pytest
from site_browser import ONLY_CHROMIUM, PATIENCE

from labs.curriculum.course import PACKAGE, load_course
from labs.curriculum.shipped import course_files
from labs.curriculum.steps import write_files
from labs.site.links import IMAGES
from labs.site.teaching.files import deck_files

pytestmark = pytest.mark.browser
COURSE = load_course()
# Lays each slide out, and names those that are too full or too small to read.
MEASURE = """() => Reveal.getSlides().flatMap((slide, number) => {
  slide.style.display = "block";
  const sheet = slide.querySelector(".sheet"), edge = sheet.getBoundingClientRect();
  const spills = (box) =>
    box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
  const picture = slide.querySelector(".diagram"), svg = picture?.querySelector("svg");
  const size = svg?.viewBox.baseVal;
  const faults = {
    "is off the screen": edge.height < 700 || edge.top < 0 || edge.bottom > innerHeight,
    overflows: [sheet, ...sheet.querySelectorAll(".body, pre, td")].some(spills),
    "was shrunk a lot": [...sheet.querySelectorAll(".body > *")].some(
      (piece) => parseInt(piece.style.zoom) < 85),
    "has no readable picture": picture && !(svg && 0.7 < Math.min(
      picture.clientWidth / size.width, picture.clientHeight / size.height)),
  };
  return Object.keys(faults).filter((f) => faults[f]).map((f) => `${number + 1} ${f}`);
})"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("decks")
    images = [path for path in course_files(COURSE) if path.endswith(IMAGES)]
    write_files(tmp_path / "full", {p: (COURSE.root / p).read_bytes() for p in images})
    for name, with_player in (("full", True), ("plain", False)):
        write_files(tmp_path / name, deck_files(COURSE, with_player))
        shutil.copytree(PACKAGE / "site/assets", tmp_path / name / "assets")
    return tmp_path


@pytest.fixture
def open_deck(browser, decks):
    """Open a deck as a bundle's user does. An error or an outside request fails."""
    faults = []
    with browser.new_context(offline=True) as context:
        context.set_default_timeout(PATIENCE)
        context.on("requestfailed", lambda request: faults.append(request.url))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        page = context.new_page()

        def go(lesson_id, kind="full"):
            page.goto((decks / kind / f"slides/{lesson_id}.html").as_uri())
            page.wait_for_selector("body.ready", state="attached")
            return page

        yield go
    # A browser may drop its request for the tab's icon.
    assert [fault for fault in faults if not fault.endswith("/assets/logo.svg")] == []


def test_no_slide_overflows(open_deck):
    faults = []
    for lesson in COURSE.lessons:
        page = open_deck(lesson.id)
        faults += [f"{lesson.id}: slide {fault}" for fault in page.evaluate(MEASURE)]
    assert faults == []
    page.evaluate("document.querySelector('.body').innerHTML += '<p>x'.repeat(20)")
    assert page.evaluate(MEASURE) == ["1 overflows"], (
        "The measure must be able to fail."
    )


@ONLY_CHROMIUM  # Playwright prints only there.
def test_a_deck_shows_its_notes_and_prints_a_page_for_each_slide(open_deck):
    def pages_printed():
        pdf = page.pdf(prefer_css_page_size=True, print_background=True)
        return len(re.findall(rb"/Type /Page\b", pdf))

    page = open_deck("m02-l2")
    count = page.locator(".sheet").count()
    page.keyboard.press("ArrowRight")
    note = page.locator("section.present .notes p").last.text_content()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.locator(".speaker-controls-notes").get_by_text(note).wait_for()
    opened.value.close()

    open_deck("m02-l2").get_by_role("link", name="For printing").click()
    page.locator(".pdf-page").last.wait_for()
    assert pages_printed() == count
    assert "In words:" in open_deck("m02-l2", "plain").inner_text(".picture")
    assert pages_printed() == count


def test_questions_give_the_chosen_reason_keep_their_answers_and_add_up(visit):
    page = visit("modules/m02-tool-contracts/2-the-permission-contract.html")
    question = page.locator(".questions fieldset", has_text="My sister's account")
    shown = question.locator(".why:visible")
    assert shown.count() == 0
    question.get_by_text("Tell the model to use only").click()
    assert shown.inner_text().startswith("No. The model still chooses")
    question.get_by_text("Remove the argument").click()
    assert shown.inner_text().startswith("Right.")
    page.locator(".questions label:has(.right)").last.click()
    page.reload()
    assert shown.inner_text().startswith("Right.")
    total, count = page.locator(".total"), page.locator(".questions fieldset").count()
    assert f"2 of {count} answered, 1 right at the first try" in total.inner_text()
    total.get_by_role("button").click()
    page.reload()
    assert shown.count() == 0 and not total.is_visible()
