"""Fixtures of the `browser` tier: the full site, under a sub-path, in Chromium."""

import json
import os
import shutil
import time
from functools import partial
from threading import Thread

import pytest

from labs.curriculum.course import load_course
from labs.site.build import build_site
from labs.site.serve import Handler, local_server
from labs.storage.locks import locked

SUB_PATH = "some/course"
PATIENCE = 120_000  # milliseconds; far above any real wait on a busy machine
UNDRAWN = "document.querySelectorAll('.diagram:not(.drawn)').length"


class EmptySearch(Handler):
    """Each page indexes the whole site as it loads, and only one test searches."""

    def do_GET(self):
        if not self.path.endswith("/search_index.json"):
            return super().do_GET()
        self.send_response(200)
        self.end_headers()
        config = {"lang": ["en"], "separator": " ", "pipeline": [], "fields": {}}
        return self.wfile.write(json.dumps({"config": config, "docs": []}).encode())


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


@pytest.fixture
def visit(chromium, full_site):
    """Open a page as a new reader. Any error or outside request fails the test."""
    faults, contexts = [], []
    top = full_site.parent.parent
    server = local_server(top, 0)
    Thread(target=server.serve_forever, args=[0.05], daemon=True).start()

    def open_page(path, path_of_site=SUB_PATH, search=False, **options):
        handler = Handler if search else EmptySearch
        server.RequestHandlerClass = partial(handler, directory=top)
        base = f"http://127.0.0.1:{server.server_port}/{path_of_site}/"
        context = chromium.new_context(base_url=base, **options)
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
        go(page, path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    server.shutdown()
    server.server_close()
    assert faults == []


def go(page, path):
    """Load a page, and wait until its diagrams are drawn or one has failed."""
    page.goto(path)
    deadline = time.monotonic() + PATIENCE / 1000
    while page.evaluate(UNDRAWN) and not page.faults:
        assert time.monotonic() < deadline, f"A diagram of {path} was never drawn."
        page.wait_for_timeout(100)
