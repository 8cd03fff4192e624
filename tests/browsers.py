"""A real browser. Where one is missing its tests are skipped, and in CI they fail."""

import os
import shutil
from pathlib import Path

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright

from support import ROOT

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def missing(why):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


# Playwright runs an event loop, which must end before other tests start theirs.
@pytest.fixture(scope="module")
def browser():
    names = filter(None, [os.environ.get("CHROMIUM"), *_BROWSERS])
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        missing("The browser tests of reports need Chromium, on the PATH or in $CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def axe():
    script = ROOT / "build/axe/node_modules/axe-core/axe.min.js"
    if not script.exists():
        missing("The accessibility tests of reports need axe-core. Run `make axe`.")
    return script.read_text("utf-8")


@pytest.fixture
def visit(browser):
    """A function that opens a file. A request, a dialog or a console message fails the test."""
    context, trouble, files = browser.new_context(offline=True), [], set()
    context.on("request", lambda sent: sent.url.split("#")[0] in files or trouble.append(sent.url))
    context.on("console", lambda message: trouble.append(message.text))
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def open_file(path="report.html", width=1280):
        page, address = context.new_page(), Path(path).resolve().as_uri()
        files.add(address)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert trouble == []


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own builds of Firefox, so this one is driven by Marionette."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        missing("One test of reports needs Firefox on the PATH.")
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path / "saved")}
    (tmp_path / "saved").mkdir()
    driver = Marionette(bin=program, port=0, headless=True, prefs=downloads, gecko_log=os.devnull)
    driver.start_session()
    yield driver
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture
def sign_in(browser, server):
    """Opens a link in a browser of its own. A script's error, or a request to elsewhere, fails."""
    contexts, trouble = [], []

    def opened(link, width=1280):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": 800}))
        context.on(
            "request",
            lambda r: r.url.startswith((server.address, "blob:")) or trouble.append(r.url),
        )
        context.on("weberror", lambda error: trouble.append(error.error))
        context.on(
            "console", lambda said: "Security Policy" in said.text and trouble.append(said.text)
        )
        context.on("dialog", lambda dialog: dialog.accept())
        (page := context.new_page()).goto(link)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert trouble == []


def press(page, name, role="button"):
    """By keyboard."""
    page.get_by_role(role, name=name, exact=True).first.press("Enter")


def is_usable(page, axe):
    page.evaluate(axe)
    found = page.evaluate("axe.run().then((r) => r.violations.map((v) => [v.id, v.nodes[0].html]))")
    assert found == []
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
