from playwright.sync_api import expect

from tests.browser.conftest import PHONE

LONG = "Maximiliana Featherstonehaugh-Oakenshaw-Winterbourne"
CUP = f"""date,event,round,white,black,result
03/04/2025,Spring Cup,1,Zoë Marigold,林小竹,1-0
03/04/2025,Spring Cup,1,{LONG},Otto Pebblewick,0-1
03/04/2025,Spring Cup,2,Otto Pebblewick,Zoë Marigold,0-1
03/04/2025,Spring Cup,2,林小竹,{LONG},1/2-1/2
"""


def press(page, name, role="button"):
    page.get_by_role("main").get_by_role(role, name=name, exact=True).first.click()


def import_cup(page):
    page.goto("/imports/")
    page.get_by_label("Results or a list").set_input_files(
        {"name": "cup.csv", "mimeType": "text/csv", "buffer": CUP.encode()}
    )
    press(page, "Upload")
    page.get_by_label("Month first").check()
    press(page, "Read it again")
    expect(page.get_by_role("main")).to_contain_text("4 Mar 2025")
    page.get_by_label("Day first").check()
    press(page, "Continue")
    expect(page.get_by_role("main")).to_contain_text("3 Apr 2025")
    press(page, "Continue")
    page.get_by_label("Chess", exact=True).check()
    press(page, "Import")
    expect(page.get_by_role("status")).to_contain_text("Added 4 games.")


def zoes_rating(page):
    page.goto("/players/")
    page.get_by_label("Find a player").fill("zoe")
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("link", name="Zoë Marigold").click()
    page.goto(f"{page.url}?list=elo")
    return page.locator(".stats dd").first


def test_an_import_reaches_a_players_page_and_a_correction_is_previewed_and_undone(page):
    import_cup(page)
    expect(zoes_rating(page)).to_contain_text("1520")

    press(page, "Spring Cup", "link")
    press(page, "Games", "link")
    press(page, "Correct the game of Otto Pebblewick", "link")
    press(page, "Change", "link")
    page.get_by_label("Result").select_option(label="White won")
    press(page, "See what changes")
    expect(page.get_by_role("listitem").filter(has_text="1520.0 → 1500.0").first).to_contain_text("Zoë Marigold")
    page.get_by_label("Reason").fill("The slip was misread")
    press(page, "Confirm the correction")
    expect(page.get_by_role("main")).to_contain_text("The slip was misread")
    expect(zoes_rating(page)).to_contain_text("1500")

    page.goto("/results/log/")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Undone.")
    expect(zoes_rating(page)).to_contain_text("1520")


def test_a_result_is_recorded_on_a_phone_and_no_page_is_wider_than_it(page):
    page.set_viewport_size(PHONE)
    import_cup(page)
    page.goto("/results/new/")
    page.get_by_label("White", exact=True).fill("maxi")
    page.get_by_label("Black", exact=True).fill("zoe")
    page.get_by_label("Black won", exact=True).check()
    press(page, "Record")
    expect(page.get_by_role("status")).to_contain_text(f"{LONG} – Zoë Marigold: Black won.")

    own = [f"/players/3/{action}/" for action in ("edit", "adjust", "history", "merge", "merge/1", "privacy")]
    events = [f"/events/{part}" for part in ("", "1/", "1/games/", "1/players/3/", "1/edit/")]
    results = [f"/results/{part}" for part in ("", "new/", "log/", "2/", "2/change/", "2/void/")]
    widths = {}
    for url in ("/players/", "/imports/", "/imports/1/", *own, *events, *results):
        assert page.goto(url).ok, url
        widths[url] = page.evaluate("document.documentElement.scrollWidth")
    assert [url for url, width in widths.items() if width > PHONE["width"]] == []
