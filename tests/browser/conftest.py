import os
import shutil
from urllib.parse import urljoin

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
        flags = [only_loopback, "--no-proxy-server", "--disable-gpu", "--process-per-site"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("app")) as running:
        yield running


@pytest.fixture(scope="session")
def contexts():
    """Visitors with the same settings are tabs of one window, which fetches and compiles the page's scripts once."""
    return {}


@pytest.fixture
def open_page(browser, contexts):
    """Open the page as a new visitor. At the end, no script may have failed and no request left this machine."""
    visitors = []

    def new_visitor(url, locale="en-US", cookies=(), on_space=False, **options):
        if (settings := str((locale, cookies, options))) not in contexts:
            contexts[settings] = browser.new_context(locale=locale, **options)
            contexts[settings].add_cookies(cookies)
            # While a tab stays on the site, its process lives on with what it has compiled.
            contexts[settings].new_page().goto(urljoin(url, "/theme.css"))
        visitors.append(Visitor(contexts[settings], url, on_space))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.page.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []
