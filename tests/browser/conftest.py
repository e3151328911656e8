"""A real Chromium on the real server. `page` fails its test on any script error or breach of the security policy."""

import os
import re
import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.web.serving import Served

LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
HALL = "laptop.test"
"""Another name for this computer, which the browser trusts no more than an address on a hall's network."""
_ARGUMENTS = ["--no-proxy-server", f"--host-resolver-rules=MAP {HALL} 127.0.0.1"]
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
_HANDLED = re.compile("ERR_INTERNET_DISCONNECTED|^htmx:(afterRequest|sendError|sendAbort)|Error Code 4")
"""What a request that is cut off, replaced or refused leaves in the console. The shell shows these to the user."""


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: Playwright's event loop would make Django refuse the queries of later tests."""
    on_path = next(filter(None, map(shutil.which, _NAMES)), None)
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=on_path, args=_ARGUMENTS)
        except Error as error:
            stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
            cause = error.message.splitlines()[0]
            stop(f"No Chromium to test in. Install one with: python -m playwright install chromium ({cause})")
        yield chromium
        chromium.close()


@pytest.fixture
def served(tmp_path):
    """`rankbook serve` on a new record book."""
    with Served("serve", "--data", tmp_path / "club") as server:
        yield server


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies of its own, as another person's device: `new_page(served, phone=True)`."""
    contexts, faults = [], []

    def logged(message):
        refused = "status of 4" in message.text and "/static/" not in message.location["url"]
        if message.type == "error" and not refused and not _HANDLED.search(message.text):
            faults.append(message.text)

    def open_page(server, *, phone=False):
        context = browser.new_context(base_url=server.url, viewport=PHONE if phone else LAPTOP, has_touch=phone)
        contexts.append(context)
        page = context.new_page()
        page.on("console", logged)
        page.on("pageerror", lambda error: faults.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(served, new_page):
    """The owner's laptop, signed in on the home page of a club that has just been set up."""
    page = new_page(served)
    page.goto(served.first_run_link)
    page.get_by_label("Your name").fill("Olive Owner")
    page.get_by_label("Username").fill("olive")
    page.get_by_label("Password").fill("three plain words")
    page.get_by_label("The club's name").fill("Maple Go and Chess")
    page.get_by_role("checkbox", name="Chess").check()
    page.get_by_role("button", name="Open the record book").click()
    page.wait_for_url(f"{served.url}/")
    return page
