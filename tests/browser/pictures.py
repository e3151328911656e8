"""Takes the manual's pictures again: `python -m tests.browser.pictures`. It needs Chromium, and poppler's pdftoppm.

It follows docs/first-event.md with that page's own list of children, so it fails where a button has been renamed.
"""

import re
import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import PHONE
from tests.browser.day import button, hall_link, link, open_tables, start_event, tap, to_attendance, type_results
from tests.web.serving import Served

DOCS = Path(__file__).parents[2] / "docs"
LAPTOP = {"width": 1100, "height": 720}


def save(name, png):
    """With a palette, a picture takes a third of the room."""
    picture = Image.open(BytesIO(png)).convert("RGB").quantize(255, dither=Image.Dither.NONE)
    picture.save(DOCS / "images" / f"{name}.png", optimize=True)


def take(page, name, height=None):
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)  # for the parts that load after the page
    clip = height and {"x": 0, "y": 0, "width": page.viewport_size["width"], "height": height}
    save(name, page.screenshot(animations="disabled", clip=clip))


def set_up(page, served):
    page.goto(served.first_run_link)
    page.get_by_label("Your name").fill("Morgan Teacher")
    page.get_by_label("Username").fill("morgan")
    page.get_by_label("Password").fill("three plain words")
    page.get_by_label("The club's name").fill("Maple Hill Go School")
    button(page, "Open the record book").click()
    page.wait_for_url(f"{served.url}/")
    take(page, "home", height=420)


def enter(page):
    start_event(page, "Children's rating tournament", "Winter Cup")
    button(page, "Next: the players").click()
    (children,) = re.findall(r"(?s)```text\n(.*?)\n```", (DOCS / "first-event.md").read_text("utf-8"))
    page.get_by_label("One player on each line").fill(children)
    page.get_by_label("One player on each line").press("Control+Home")
    take(page, "paste")
    button(page, "Enter these players").click()


def show_the_hall(page):
    browser = page.context.browser
    phone = browser.new_page(viewport=PHONE)
    phone.goto(hall_link(page, "Volunteers"))
    tap(phone, 1, "White")
    phone.evaluate("scrollTo(0, 0)")
    take(phone, "phone-results")
    wall = browser.new_page(viewport={"width": 1100, "height": 560})
    wall.goto(hall_link(page, "Families") + "wall/")
    take(wall, "wall", height=430)
    phone.close()
    wall.close()


def play(page):
    chance = Random(1)
    for round in range(1, 6):
        to_attendance(page, round)
        button(page, f"Pair round {round}").click()
        expect(release := button(page, f"Release round {round}")).to_be_visible()
        if round == 1:
            take(page, "draft")
        release.click()
        expect(page.locator("#status")).to_contain_text("0 of")
        if round == 1:
            show_the_hall(page)
            take(page, "results")
        type_results(page, "".join(chance.choices("wb", k=open_tables(page))))


def finish(page):
    link(page, "Next: finish the event").click()
    button(page, "Close the event").click()
    pdf = page.request.get(link(page, "Print every certificate").get_attribute("href")).body()
    take(page, "finish")
    first_page = ["pdftoppm", "-png", "-singlefile", "-scale-to", "900", "-"]
    save("certificate", subprocess.run(first_page, input=pdf, capture_output=True, check=True).stdout)
    link(page, "Names, reasons and reprints").click()
    take(page, "earned")


def show_a_player(page):
    page.goto("/")
    button(page, "Look around as the owner").click()
    page.goto("/players/?q=Priya")
    link(page, "Priya Bishopsgate").click()
    take(page, "player")


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        with Served("serve", "--data", folder) as served:
            page = browser.new_context(base_url=served.url, viewport=LAPTOP).new_page()
            set_up(page, served)
            enter(page)
            play(page)
            finish(page)
        with Served("demo") as served:
            show_a_player(browser.new_context(base_url=served.url, viewport={"width": 1280, "height": 800}).new_page())


if __name__ == "__main__":
    main()
