"""Fixtures of the `browser` tier: the full site, under a sub-path, in two browsers."""

import os
import pickle
import shutil
import time
from contextlib import suppress
from threading import Thread
from unittest.mock import patch

import pytest

from labs.curriculum.course import load_course
from labs.site.build import build_site
from labs.site.gather import gather
from labs.site.render import html_name
from labs.site.serve import local_server
from labs.storage.locks import locked

SUB_PATH = "some/course"
PATIENCE = 120_000  # milliseconds; far above any real wait on a busy machine
PHONE = {"width": 375, "height": 740}
ONLY_CHROMIUM = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


@pytest.fixture(scope="session")
def full_site(tmp_path_factory):
    """The site's folder. Workers of one test run share a build."""
    base = tmp_path_factory.getbasetemp()
    top = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "served"
    with locked(top / "build.lock"):
        if not (top / SUB_PATH).exists():
            build_full(top / SUB_PATH)
    return top / SUB_PATH


def build_full(out, **options):
    """Both generators get the same files, so the lessons' runs are made only once."""
    course, kept = load_course(), out.parents[1] / "gathered.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(gather(course, full=True)))
    with patch("labs.site.build.gather", return_value=pickle.loads(kept.read_bytes())):
        build_site(course, out, full=True, **options)


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver


def program(variable, *names):
    found = (shutil.which(name) for name in (os.environ.get(variable), *names) if name)
    return next(filter(None, found), None) or pytest.fail(
        f"The browser tier needs {names[0]}. Name it in {variable}, or run: "
        "bash .ci/install.d/browser.sh"
    )


@pytest.fixture(scope="module")
def chromium(playwright):
    # No name resolves, so nothing but the test's own server can be reached.
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.chromium.launch(
        executable_path=program("LABS_CHROMIUM", "chromium", "google-chrome"),
        args=[rules, "--no-proxy-server", "--disable-gpu"],
    ) as browser:
        yield browser


@pytest.fixture(scope="module")
def firefox(playwright, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    with playwright.firefox.launch(
        channel="moz-firefox",  # an ordinary Firefox, driven by WebDriver BiDi
        executable_path=program("LABS_FIREFOX", "firefox-esr", "firefox"),
        firefox_user_prefs={"network.dns.disabled": True, "network.proxy.type": 0},
        downloads_path=folder,
    ) as browser:
        browser.downloads = folder
        yield browser


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def visit(browser, full_site):
    """Open a page as a new reader. Any error or outside request fails the test."""
    faults, contexts = [], []
    top = full_site.parent.parent
    server = local_server(top, 0)
    Thread(target=server.serve_forever, args=[0.05], daemon=True).start()

    def open_page(path, path_of_site=SUB_PATH, **options):
        base = f"http://127.0.0.1:{server.server_port}/{path_of_site}/"
        context = browser.new_context(base_url=base, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.requested, page.faults = [], faults

        def on_request(request):
            page.requested.append(request.url)
            if not request.url.startswith((base, "data:", "blob:")):
                faults.append(f"{page.url} asked for {request.url}")

        def on_console(message):
            if message.type == "error":
                faults.append(f"{page.url}: {message.text} {message.location['url']}")

        context.on("request", on_request)
        page.on("console", on_console)
        page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    server.shutdown()
    server.server_close()
    assert faults == []


def downloaded(link):
    """Click a link, and give the name and the bytes of the file that is saved."""
    page = link.page
    if not (folder := getattr(page.context.browser, "downloads", None)):
        with page.expect_download() as started:
            link.click()
        return started.value.suggested_filename, started.value.path().read_bytes()
    # Firefox tells Playwright nothing. It makes an empty file, then puts all in place.
    link.click()
    deadline = time.monotonic() + PATIENCE / 1000
    while True:
        with suppress(OSError, ValueError):
            [file] = folder.iterdir()
            if file.suffix != ".part" and (content := file.read_bytes()):
                file.unlink()
                return file.name, content
        assert time.monotonic() < deadline, "No file was saved."
        page.wait_for_timeout(50)


def lesson_page(name):
    course = load_course()
    return html_name(course.name_of(course.page(course.lesson(name))))


def open_editor(page, exercise):
    box = page.locator(f"#exercise-{exercise.id}")
    box.locator(".opener").click()
    box.locator(".ace_editor").wait_for()
    return box


def type_in(box, files):
    for path, content in files.items():
        box.get_by_role("button", name=path, exact=True).click()
        box.locator(".ace_editor").evaluate(
            "(editor, text) => { ace.edit(editor).setValue(text) }", content.decode()
        )


def code_in(box, path=None):
    if path:
        box.get_by_role("button", name=path, exact=True).click()
    return box.locator(".ace_editor").evaluate("editor => ace.edit(editor).getValue()")


def paste(box, text):
    """Over the whole file, as Ctrl+A and Ctrl+V do."""
    box.locator(".ace_text-input").press("Control+a")
    box.locator(".ace_editor").evaluate(
        "(editor, text) => { ace.edit(editor).onPaste(text) }", text
    )


def versions_in(box):
    return box.locator(".bench-version pre").all_text_contents()


def check(box):
    box.get_by_text("Run the check", exact=True).click()
    return box.locator(".bench-result:not([data-state=running])").inner_text()
