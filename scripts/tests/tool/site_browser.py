"""Fixtures of the `browser` tier: the full site, under a sub-path, in Chromium."""

import os
import shutil
from threading import Thread

import pytest

from labs.curriculum.course import load_course
from labs.site.build import build_site
from labs.site.render import html_name
from labs.site.serve import local_server
from labs.storage.locks import locked

SUB_PATH = "some/course"
PATIENCE = 120_000  # milliseconds; far above any real wait on a busy machine
PHONE = {"width": 375, "height": 740}


@pytest.fixture(scope="session")
def full_site(tmp_path_factory):
    """The site's folder. Workers of one test run share a build."""
    base = tmp_path_factory.getbasetemp()
    top = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "served"
    with locked(top / "build.lock"):
        if not (top / SUB_PATH).exists():
            build_site(load_course(), top / SUB_PATH, full=True)
    return top / SUB_PATH


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("LABS_CHROMIUM"), "chromium", "google-chrome")
    program = next(filter(None, (shutil.which(name) for name in names if name)), None)
    if not program:
        pytest.fail(
            "The browser tier needs Chromium. Name it in LABS_CHROMIUM, or run: "
            "bash .ci/install.d/browser.sh"
        )
    with sync_playwright() as playwright:
        # No name resolves, so nothing but the test's own server can be reached.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        flags = [rules, "--no-proxy-server", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, or the Firefox that LABS_FIREFOX names."""
    if not (name := os.environ.get("LABS_FIREFOX")):
        yield request.getfixturevalue("chromium")
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        firefox = playwright.firefox.launch(
            channel="moz-firefox",  # an ordinary Firefox, driven by WebDriver BiDi
            executable_path=shutil.which(name) or name,
            firefox_user_prefs={"network.dns.disabled": True, "network.proxy.type": 0},
        )
        yield firefox
        firefox.close()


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


def check(box):
    box.get_by_text("Run the check", exact=True).click()
    return box.locator(".bench-result:not([data-state=running])").inner_text()
