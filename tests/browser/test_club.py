"""From the first run to a player's page, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import HALL, PHONE
from tests.web.serving import rankbook

LONG = "Maximiliana Featherstonehaugh-Cholmondeley-Wolfeschlegelsteinhausen"
GAMES = f"""date,event,white,black,result,white_rank,black_rank
2025-03-01,Spring,{LONG},Zoë Lin,1-0,5k,5k
2025-03-08,Summer,Zoë Lin,{LONG},1-0,5k,5k
2025-03-15,Autumn,Zoë Lin,Omar Aziz,1-0,5k,5k
"""


def import_games(tmp_path):
    (tmp_path / "games.csv").write_text(GAMES, encoding="utf-8")
    done = rankbook("import", tmp_path / "games.csv", "--sport", "go", "--data", tmp_path / "club")
    assert done.returncode == 0, done.stderr


def test_a_player_is_found_by_typing_and_their_page_explains_each_game(page, tmp_path):
    import_games(tmp_path)
    page.goto("/lists/strength/")
    page.get_by_label("Find a player").press_sequentially("zoe")
    expect(page.get_by_role("rowheader")).to_have_text(["Zoë Lin"])
    page.get_by_role("link", name="Zoë Lin").click()
    expect(page.get_by_role("img", name="on 15 Mar 2025")).to_be_visible()
    expect(page.locator(".games .why")).to_contain_text(["Won", "Won", "Lost"])
    page.goto("/calculator/")
    page.get_by_label("Opponent").press_sequentially("oma")
    expect(page.locator("#id_other-options option")).to_have_text(["Omar Aziz"])


@pytest.mark.crawl
def test_no_page_is_wider_than_a_phone(page, tmp_path):
    """Follows every link that leads to a page of a kind not yet seen."""
    import_games(tmp_path)
    page.set_viewport_size(PHONE)
    waiting, seen, too_wide = ["/"], {"/"}, []
    while waiting:
        url = waiting.pop()
        headers = page.request.get(url).headers
        if "text/html" not in headers["content-type"] or "attachment" in headers.get("content-disposition", ""):
            continue
        assert page.goto(url).status == 200, url
        too_wide += [url] if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"] else []
        for link in page.locator("a[href^='/']").evaluate_all("links => links.map(a => a.getAttribute('href'))"):
            if (kind := "".join(letter for letter in link.partition("?")[0] if not letter.isdigit())) not in seen:
                seen.add(kind)
                waiting.append(link)
    assert too_wide == [] and "/players//" in seen


def test_a_volunteer_joins_on_a_phone_over_plain_http_and_gets_about_by_its_menu(page, served, new_page):
    page.goto("/people/invite/")
    page.get_by_label("Name", exact=True).fill("Vera Volunteer")
    page.get_by_role("button", name="Create the invitation").click()
    phone = new_page(served, phone=True)
    phone.goto(page.get_by_label("Link", exact=True).input_value().replace("127.0.0.1", HALL))
    assert phone.evaluate("isSecureContext") is False
    phone.get_by_label("Username").fill("vera")
    phone.get_by_label("Password").fill("four other words")
    phone.get_by_role("button", name="Join the club").tap()
    menu = phone.get_by_role("navigation", name="Main")
    expect(menu).to_be_hidden()
    phone.get_by_role("button", name="Menu").tap()
    expect(menu.get_by_role("link", name="People")).to_have_count(0)
    menu.get_by_role("link", name="Ratings").tap()
    expect(phone.get_by_role("heading", level=1)).to_have_text("Ratings")


def test_a_request_that_does_not_arrive_says_so_until_one_does(page):
    page.goto("/lists/strength/")
    page.context.set_offline(True)
    page.get_by_label("Find a player").fill("a")
    expect(page.get_by_role("alert")).to_contain_text("did not reach")
    page.context.set_offline(False)
    page.get_by_label("Find a player").fill("b")
    expect(page.get_by_role("alert")).to_be_hidden()
