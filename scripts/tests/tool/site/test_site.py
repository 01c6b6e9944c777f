"""The plain site, built from the real course."""

import re
import zipfile
from unittest.mock import patch

import pytest
from built_site import Html, link_faults

from labs.curriculum.course import load_course
from labs.curriculum.steps import files_at
from labs.errors import LabsError
from labs.pages.catalog import all_pages
from labs.site.build import build_site
from labs.site.dialect import PARSER
from labs.site.links import MOVED
from labs.site.reference import REFERENCE, reference_page
from labs.site.render import html_name
from labs.site.vendor import WHEELS

COURSE = load_course()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    # As on a machine with only Python. The browser tier has the site's own search.
    with patch("labs.site.search.npm_files", side_effect=LabsError("No npm.")):
        build_site(COURSE, out)
    return out


def article(site, path):
    page = (site / html_name(MOVED.get(path, path))).read_text(encoding="utf-8")
    return page[page.index("<article") : page.index("</article>")]


def test_the_built_site_is_whole(site):
    """One test, so that a run on several cores builds the site only once."""
    assert link_faults(site) == []
    assert not (site / "vendor").exists()
    assert 'class="md-search"' in (site / "index.html").read_text(encoding="utf-8")
    for page in all_pages(COURSE):
        if page.name != REFERENCE:
            shows_what_github_shows(page, article(site, page.name))
    for lesson in COURSE.lessons:
        page = Html(
            article(site, COURSE.page(lesson).relative_to(COURSE.root).as_posix())
        )
        assert {f"exercise-{each.id}" for each in lesson.exercises} <= page.ids
        for exercise in lesson.exercises:
            assert all(hint.replace("`", "") in page.text for hint in exercise.hints)
            assert any(link.endswith(f"/{lesson.id}.zip") for link in page.links)
        changes = Html(article(site, f"changes/{lesson.id}.md"))
        assert all(path in changes.text for path in lesson.files), lesson.id
    for step in ["start", *(unit.last_step for unit in COURSE.project.units)]:
        with zipfile.ZipFile(site / f"downloads/{step}.zip") as archive:
            inside = {name: archive.read(name) for name in archive.namelist()}
        wanted = files_at(COURSE, step).items()
        assert inside == {f"resolution-workflow/{p}": data for p, data in wanted}
        row = rf"{step}\.zip</a>.*?</td>.*?</td>\s*<td[^>]*>(\d+)<"
        shown = re.search(row, article(site, "downloads.md"), re.DOTALL)[1]
        assert int(shown) == COURSE.tests_at(step)


def shows_what_github_shows(page, built):
    """The generator reads another dialect, so a list or a table could get lost."""
    source = page.path.read_text(encoding="utf-8-sig")
    prose = re.sub(r"(?ms)^```.*?^```", "", source)  # An example is no directive.
    for kind in ("viewer", "play", "chart"):
        wanted = prose.count(f"\n<!-- {kind}: ")
        assert built.count(f'<figure class="{kind}"') == wanted, page.name
    titles = re.findall(r"(?s)<(summary|legend)>(.*?)</\1>", built)
    assert not [title for _, title in titles if "`" in title], page.name
    github = Html(PARSER.render(source))
    ours = Html(re.sub(r"(?s)<figure.*?</figure>", "", built))
    for tag in ("h2", "h3", "ul", "ol", "li", "table", "tr", "pre", "em"):
        assert ours.tags[tag] == github.tags[tag], f"{page.name}: <{tag}>"


def test_the_command_reference_is_up_to_date():
    written = (COURSE.root / REFERENCE).read_text(encoding="utf-8")
    assert written == reference_page(COURSE), "Run `labs site reference`."
    assert not re.findall(r"VALUE|list\[|<\w+>", written), "A type is not a name."


def test_the_browser_has_the_projects_own_packages():
    pins = files_at(COURSE, "end-of-m05")["requirements.txt"].decode().splitlines()
    wanted = {pin for pin in pins if "==" in pin}
    assert wanted <= set(WHEELS.read_text(encoding="utf-8").splitlines())
