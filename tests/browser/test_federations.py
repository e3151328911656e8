"""From a federation's list to a file that lacks nothing."""

import pytest
from playwright.sync_api import expect

from tests.browser.day import button, link, pair_and_release, paste, start_event, to_attendance, type_results
from tests.federations.lists import egd, fide

NAMES = [("Quill", "Ada"), ("Tern", "Bo"), ("Moss", "Cy"), ("Wren", "Di")]
FIDE = fide(*((990000010 + n, ", ".join(name), "NED", 1500 + 100 * n, 2012) for n, name in enumerate(NAMES)))
EGD = egd(*((99000010 + n, " ".join(name), "NL", "Gron", f"{6 - n}k", 1500 + 100 * n) for n, name in enumerate(NAMES)))


@pytest.mark.parametrize(
    ("template", "listed", "format", "asked", "written"),
    [
        (
            "McMahon",
            EGD,
            "EGD",
            {"Town": "Delft", "Country": "NL"},
            ("; PC[NL,Delft]", "; CL[B]", "3k NL Gron", "|99000013"),
        ),
        (
            "Academy Swiss",
            FIDE,
            "FIDE",
            {"Town": "Delft", "Country": "NED", "Chief arbiter": "Ida Judge"},
            ("192 FIDE_DUTCH_2026", "102 Ida Judge", "1800 NED   990000013"),
        ),
    ],
    ids=["McMahon", "FIDE Swiss"],
)
def test_an_event_goes_from_the_list_to_the_file(page, template, listed, format, asked, written):
    page.goto("/federations/")
    page.get_by_label("The federation's file").set_input_files(
        {"name": "list", "mimeType": "text/plain", "buffer": listed}
    )
    button(page, "Load", exact=True).click()
    expect(page.get_by_role("main")).to_contain_text("4 players, as of")

    start_event(page, template, "Delft Open")
    page.get_by_label("Rounds", exact=True).fill("1")
    if format == "FIDE":
        page.get_by_label("Time control").fill("90+30")
        page.get_by_label("FIDE-rated").check()
    else:
        page.get_by_label("Minutes each").fill("60")
    button(page, "Next: the players").click()
    for family, given in NAMES[:2]:
        page.get_by_label("Find in the federation's list").fill(family[:3])
        button(page, f"Enter {family}, {given}").click()
        expect(page.get_by_text(f"{given} {family} (")).to_be_visible()
    paste(page, [f"{given} {family}" for family, given in NAMES[2:]])
    link(page, f"Match with the {format} list").click()
    button(page, "Take these from the list").click()

    to_attendance(page, 1)
    pair_and_release(page, 1)
    type_results(page, "ww")
    link(page, "Finish", exact=True).click()
    button(page, "Close the event").click()
    link(page, f"Check and download {format}").click()
    for label, text in asked.items():
        page.get_by_label(label).fill(text)
    button(page, "Save and check again").click()
    expect(page.get_by_text("Nothing is missing.")).to_be_visible()
    file = page.request.get(link(page, "Whole event").get_attribute("href")).text()
    assert [text for text in written if text not in file] == []
