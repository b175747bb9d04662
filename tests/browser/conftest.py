import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from embeddings import load, texts
from embeddings.paths import EXAMPLES
from tests.browser.driving import PATIENCE, App, Visitor

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session", autouse=True)
def encoders():
    """On a new machine, downloading and exporting them takes longer than a test waits for an answer."""
    texts.compare("llegó completo", "llegó incompleto")
    load("grocery").match(EXAMPLES / "platano.jpg")


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        assert not os.environ.get("CI"), "CI has to run the browser tests, and Chromium is missing"
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[only_loopback, "--no-proxy-server"])


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("app")) as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Open the page as a new visitor. At the end, no script may have failed and no request left this machine."""
    visitors = []

    def new_visitor(url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.page.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []
