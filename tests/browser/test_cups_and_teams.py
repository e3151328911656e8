"""A cup and a team match, from the new-event page to the wall."""

import os
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.day import button, children, hall_link, link, pair_and_release, paste, side, table, to_attendance


def look(page, name):
    """Nothing may push the page sideways."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("RANKBOOK_TEST_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"teams-{name}.png", full_page=True)


def white_wins(page, tables):
    for number in range(1, tables + 1):
        side(page, number, "White").click()
        expect(table(page, number)).to_contain_text("Saved")


def test_a_cup_is_played_and_corrected(page, served, new_page):
    page.goto("/events/new/")
    link(page, "Knock-out cup").click()
    page.get_by_label("Name", exact=True).fill("Winter Cup")
    page.get_by_label("Game", exact=True).select_option("chess")
    page.get_by_label("A plate").check()
    look(page, "cup-form")
    button(page, "Next: the players").click()
    paste(page, [f"{name}, {1500 - 10 * n}" for n, name in enumerate(children(7))])
    for round, tables in ((1, 3), (2, 2)):
        to_attendance(page, round)
        pair_and_release(page, round)
        white_wins(page, tables)
    wall = new_page(served)
    wall.goto(hall_link(page, "Families") + "wall/")
    expect(wall.locator(".bracket").first).to_contain_text("Semi-final")
    look(wall, "cup-wall")
    phone = new_page(served, phone=True)
    phone.goto(wall.url.removesuffix("wall/"))
    expect(phone.get_by_role("heading", name="Plate", exact=True)).to_be_visible()
    look(phone, "cup-phone")

    link(page, "1", exact=True).click()
    side(page, 1, "Black").click()
    expect(page.locator("form .notice")).to_contain_text("Round 2")
    look(page, "cup-correction")
    button(page, "Correct it, and strike them out").click()
    expect(page.get_by_text("1 later game is struck out.")).to_be_visible()
    to_attendance(page, 3)
    pair_and_release(page, 3)
    link(page, "Standings").click()
    expect(page.locator(".bracket").first.locator(".won")).to_have_count(5)
    look(page, "cup-bracket")
    chart = page.request.get(link(page, "Wall chart").get_attribute("href")).body()
    assert chart.startswith(b"%PDF")


def test_a_team_match_with_a_reserve(page, served, new_page):
    page.goto("/events/new/")
    link(page, "Team match or league").click()
    link(page, "Two teams meet board against board").click()
    page.get_by_label("Name", exact=True).fill("Maple against Riverbend")
    page.get_by_label("Game", exact=True).select_option("chess")
    page.get_by_label("Boards in a match").fill("3")
    button(page, "Next: the players").click()
    names = children(7)
    paste(page, [f"{name}, {1500 - 10 * n}" for n, name in enumerate(names)])
    link(page, "Next: the teams").click()
    for team, squad in (("Maple", names[::2]), ("Riverbend", names[1::2])):
        for name in squad:
            page.get_by_role("checkbox", name=name).check()
        page.get_by_label("Name of a new team").fill(team)
        look(page, "squads")
        button(page, "Put those ticked in this team").click()
    to_attendance(page, 1)
    link(page, "Maple", exact=True).click()
    page.get_by_label("Board 3").select_option(label=names[6])
    button(page, "Save").click()
    pair_and_release(page, 1)
    expect(table(page, 3)).to_contain_text(names[6])
    white_wins(page, 3)
    expect(page.locator("#matches")).to_contain_text("2 – 1")
    look(page, "match-board")
    wall = new_page(served)
    wall.goto(hall_link(page, "Families") + "wall/")
    expect(wall.locator("#lines")).to_contain_text("2 – 1")
    look(wall, "match-wall")
    link(page, "Next: finish the event").click()
    button(page, "Close the event").click()
    expect(page.locator("#teams tbody tr").first).to_contain_text("Maple")
    link(page, "Standings", exact=True).click()
    page.set_viewport_size({"width": 360, "height": 740})
    look(page, "match-phone")
