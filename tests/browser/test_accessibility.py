"""axe-core on every kind of page that a link leads to, in the demo club with a round under way."""

import re
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.day import button, hall_link, link, paste, side, start_event, table, tap, to_attendance
from tests.web.serving import Served

_OPTIONS = {"resultTypes": ["violations"]}


class Checker:
    def __init__(self):
        self.axe, self.kinds, self.links, self.findings = Axe(), set(), {}, []

    def check(self, page):
        page.wait_for_load_state()
        self.kinds.add(kind_of(page.url))
        self.findings += [
            f"{urlsplit(page.url).path}: {found['id']}: {found['nodes'][0]['html'][:200]}"
            for found in self.axe.run(page, options=_OPTIONS).response["violations"]
            if found["impact"] in ("serious", "critical")
        ]
        for href in page.locator("a[href^='/']").evaluate_all("links => links.map(a => a.getAttribute('href'))"):
            self.links.setdefault(kind_of(href), href)

    def follow_links(self, page):
        while waiting := sorted(self.links.keys() - self.kinds):
            self.kinds.add(waiting[0])
            href = self.links[waiting[0]]
            if "." not in waiting[0] and "text/html" in page.request.get(href).headers["content-type"]:
                assert page.goto(href).status == 200, href
                self.check(page)


def kind_of(url):
    return re.sub(r"(?<=^/lists/)[\w-]+|(?<=^/day/new/)[\w-]+|[\w-]{22,}|\d+", "*", urlsplit(url).path)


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
        page.close()
    assert {"/", "/lists/*/", "/players/*/", "/events/*/", "/day/*/finish/", "/hall/*/wall/"} <= checker.kinds
    assert checker.findings == []
