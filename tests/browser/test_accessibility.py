"""axe-core on every kind of page that a link leads to, in the demo club with a round under way."""

import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import Error, expect

from tests.browser.day import button, hall_link, link, paste, side, start_event, table, tap, to_attendance
from tests.web.serving import Served

_EXAMINE = """async (exclude) => {
    // axe judges no contrast over a gradient, and the menu's column is drawn with one that lies behind the whole page.
    const main = document.querySelector(".side ~ main");
    if (main) main.style.background = "var(--paper)";
    const isMild = (it) => ["minor", "moderate"].includes(it.impact);
    const rules = Object.fromEntries(axe._audit.rules.filter(isMild).map((rule) => [rule.id, { enabled: false }]));
    const options = { rules, resultTypes: ["violations"], selectors: false, preload: false };
    const { violations } = await axe.run({ exclude }, options);
    return {
        findings: violations.filter((it) => !isMild(it)).map((it) => `${it.id}: ${it.nodes[0].html.slice(0, 200)}`),
        links: [...document.querySelectorAll("a[href^='/']")].map((a) => a.getAttribute("href")),
    };
}"""
"""Runs only the rules whose findings are serious, and returns little: axe's whole report is slow to fetch."""


class Checker:
    def __init__(self):
        self.kinds, self.links, self.findings = set(), {}, []

    def check(self, page, exclude=()):
        page.wait_for_load_state()
        self.kinds.add(kind_of(page.url))
        if not page.evaluate("window.loadAxe?.() ?? false"):
            page.add_init_script(f"window.loadAxe = () => {{ {AXE_SCRIPT}\n return true; }}")  # for its later pages
            page.evaluate(AXE_SCRIPT)
        seen = page.evaluate(_EXAMINE, list(exclude))
        self.findings += [f"{urlsplit(page.url).path}: {finding}" for finding in seen["findings"]]
        for href in seen["links"]:
            self.links.setdefault(kind_of(href), href)

    def follow_links(self, page):
        """The menu is the same on every page, and has been checked by now."""
        while waiting := sorted(self.links.keys() - self.kinds):
            self.kinds.add(waiting[0])
            if "." not in waiting[0] and opens_page(page, self.links[waiting[0]]):
                self.check(page, exclude=[".menu"])


def opens_page(page, href):
    try:
        reply = page.goto(href)
    except Error as error:
        if "Download is starting" in error.message or "ERR_ABORTED" in error.message:
            return False
        raise
    assert reply.status == 200, href
    return "text/html" in reply.headers["content-type"]


def kind_of(url):
    return re.sub(r"(?<=^/lists/)[\w-]+|(?<=^/events/new/)[\w-]+|[\w-]{22,}|\d+", "*", urlsplit(url).path)


@pytest.mark.crawl
def test_no_page_has_a_serious_finding(new_page):
    checker = Checker()
    with Served("demo") as demo:
        page, phone, other = new_page(demo), new_page(demo, phone=True), new_page(demo, phone=True)
        page.goto("/")
        checker.check(page)
        username, password = re.search("“(.+)” with the password “(.+)”", demo.said).groups()
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password").fill(password)
        button(page, "Sign in").click()
        start_event(page, "Children's rating tournament", "Winter Cup")
        button(page, "Next: the players").click()
        paste(page, ["Ann Quill 15k", "Bo Reed 15k", "Cy Marsh 12k", "Di Fern 12k", "Ed Moss 11k"])
        to_attendance(page, 1)
        checker.check(page)
        button(page, "Pair round 1").click()
        checker.check(page)
        button(page, "Release round 1").click()
        tap(page, 1, "White")
        tap(page, 2, "White")
        other.goto(hall_link(page, "Volunteers"))
        other.once("dialog", lambda dialog: dialog.accept())
        side(other, 2, "Black").click()
        expect(table(other, 2)).to_contain_text("Two different results")
        checker.check(other)
        other.close()
        page.reload()
        checker.check(page)
        link(page, "Phones and wall").click()
        button(page, "Take sign-ups").click()
        for heading in ("Sign-up", "Families"):
            phone.goto(hall_link(page, heading))
            checker.check(phone)
        phone.close()
        checker.follow_links(page)
        page.goto("/")
        page.evaluate("document.querySelector('h1').style.color = '#eee'")
        (control := Checker()).check(page, exclude=[".menu"])
        page.close()
    assert [finding.split(": ")[1] for finding in control.findings] == ["color-contrast"]
    assert {"/", "/lists/*/", "/players/*/", "/events/*/", "/events/*/finish/", "/hall/*/wall/"} <= checker.kinds
    assert checker.findings == []
