"""Whole events, from an empty club to the certificates."""

import json
import re
from io import BytesIO
from urllib.parse import urlsplit

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.day import (
    button,
    children,
    hall_link,
    link,
    open_tables,
    pair_and_release,
    paste,
    side,
    start_event,
    table,
    tap,
    to_attendance,
    type_results,
)
from tests.web.serving import Served, rankbook

RANKS = "30k 28k 25k 25k 22k 20k 19k 18k 16k 15k 14k 12k 11k 9k 7k 4k 2k 1d 2d"


def first_round(page, ranks=RANKS):
    start_event(page, "Children's rating tournament", "Winter Cup")
    button(page, "Next: the players").click()
    paste(page, [f"{name} {rank}" for name, rank in zip(children(80), ranks.split(), strict=False)])
    to_attendance(page, 1)
    pair_and_release(page, 1)


def phone_of(page, served, new_page):
    phone = new_page(served, phone=True)
    phone.goto(hall_link(page, "Volunteers"))
    return phone


def pages_of(page, name):
    pdf = page.request.get(link(page, name).get_attribute("href")).body()
    return [" ".join(sheet.extract_text().split()) for sheet in PdfReader(BytesIO(pdf)).pages]


def test_a_childrens_day_ends_in_the_certificates_that_certify_gives(page, served, new_page, tmp_path):
    page.on("dialog", lambda dialog: dialog.accept())
    first_round(page)
    expect(page.locator("#byes")).to_contain_text("Bye")

    # Two phones at once: different tables both count, and different results for one table are a conflict.
    one, other = (phone_of(page, served, new_page) for _ in range(2))
    held = []
    for phone in (one, other):
        phone.route("**/hall/results/**", lambda it: held.append(it) if it.request.method == "POST" else it.continue_())
    for phone, number, colour in ((one, 1, "White"), (other, 2, "Black"), (one, 3, "White"), (other, 3, "Black")):
        side(phone, number, colour).click()
    for _ in range(2):
        while len(held) < 2:
            page.wait_for_timeout(20)
        held.pop().continue_()
        held.pop().continue_()
    expect(table(page, 3)).to_contain_text("Two different results")
    expect(side(page, 1, "White")).to_have_attribute("aria-pressed", "true")
    expect(side(page, 2, "Black")).to_have_attribute("aria-pressed", "true")
    table(page, 3).locator("[data-settles][value='0-1']").click()
    expect(side(page, 3, "Black")).to_have_attribute("aria-pressed", "true")
    expect(table(page, 3)).not_to_contain_text("Two different results")
    page.keyboard.press("Escape")
    type_results(page, "wbwbwb")
    one.close()
    other.close()

    to_attendance(page, 2)
    link(page, "Late entry").click()
    paste(page, ["Wendy Latecomer 17k"])
    to_attendance(page, 2)
    expect(page.locator("#count")).to_have_text("20 of 20 are here")
    pair_and_release(page, 2)
    type_results(page, "wwbbwwbbww")

    link(page, "Players", exact=True).click()
    link(page, "Edit Omar Ashgrove").click()
    button(page, "Withdraw").click()
    to_attendance(page, 3)
    page.get_by_role("navigation", name="Rounds").get_by_role("link", name="1").click()
    tap(page, 4, "Black")
    link(page, "Go to round 2").click()
    for round in (3, 4, 5):
        to_attendance(page, round)
        expect(page.locator("#count")).to_have_text("19 of 20 are here")
        pair_and_release(page, round)
        type_results(page, "bwwbwbbwwbw"[round - 3 :][: open_tables(page)])

    link(page, "Next: finish the event").click()
    button(page, "Close the event").click()
    printed = pages_of(page, "Print every certificate")
    shown = [tuple(row.split("\n")) for row in page.locator("#earned li").all_inner_texts()]
    with page.expect_download() as saved:
        link(page, "Whole event CSV").click()
    saved.value.save_as(tmp_path / "games.csv")
    certified = json.loads(rankbook("certify", tmp_path / "games.csv", "--format", "json").stdout)
    earned = {child["name"]: child["certificate"] for child in certified["players"] if child["certificate"]}
    assert dict(shown) == earned and len(printed) == len(earned) > 10
    for name, rank in earned.items():
        assert (
            sum(name in text and re.search(rf"\b{rank[:-1]} ?(kyu|dan)", text, re.I) is not None for text in printed)
            == 1
        )
    expect(link(page, "Fee list")).to_contain_text(f"${certified['fees_total']:g}")
    link(page, "Check and download EGD").click()
    champions = downloaded(page, "Champions only EGD")
    assert " 2d " in champions and " 30k " not in champions


def test_a_chess_swiss_of_twenty_ends_in_a_title(page):
    start_event(page, "Academy Swiss", "Academy Open")
    page.get_by_label("Time control").fill("5+3")
    expect(page.locator(".day-findings")).to_contain_text("Not rated")
    page.get_by_label("Time control").fill("8+2")
    page.get_by_label("Players expected").fill("19")
    expect(page.locator(".day-findings")).to_contain_text("Too small for norms")
    button(page, "Next: the players").click()
    paste(page, [f"{name} {1290 - 10 * n}" for n, name in enumerate(children(20))])
    expect(page.locator(".day-findings")).to_contain_text("Large enough for norms")
    to_attendance(page, 1)
    for round in range(1, 6):
        pair_and_release(page, round)
        page.get_by_role("button", name="won: Mei Ashgrove").click()
        expect(page.locator("#status")).to_contain_text("1 of 10")
        page.keyboard.press("Escape")
        type_results(page, "wdbwdbwdb")
        page.keyboard.press("Enter")
    button(page, "Close the event").click()
    expect(page.locator("#earned li", has_text="Mei Ashgrove").last).to_contain_text("Chess Ambassador")
    expect(page.get_by_text("CA norm")).to_be_visible()
    assert any("Mei Ashgrove" in text and "Chess Ambassador" in text for text in pages_of(page, "Print every"))
    link(page, "Check and download FIDE").click()
    with page.expect_download() as saved:
        link(page, "Whole event FIDE").click()
    assert saved.value.path().read_text("utf-8").count("\n001 ") == 20


def play(page, rounds):
    for round in rounds:
        pair_and_release(page, round)
        type_results(page, "wbwwbbwbww"[: open_tables(page)])
        page.keyboard.press("Enter")


def downloaded(page, name):
    with page.expect_download() as saved:
        link(page, name).click()
    return saved.value.path().read_text("utf-8")


def test_a_fide_swiss_of_two_sections_ends_in_a_file_for_each(page):
    start_event(page, "Academy Swiss", "Academy Open")
    page.get_by_label("Rounds").fill("3")
    page.get_by_label("Sections").fill("Juniors, Seniors")
    page.get_by_label("FIDE-rated").check()
    button(page, "Next: the players").click()
    paste(page, [f"{name} {1400 + n * 70 % 450}" for n, name in enumerate(["王小明", *children(11)])])
    asking = page.locator("#unplaced")
    expect(asking.get_by_role("checkbox")).to_have_count(12)
    for box in asking.get_by_role("checkbox").all()[:6]:
        box.check()
    button(asking, "Juniors").click()
    expect(asking.get_by_role("checkbox")).to_have_count(6)
    button(asking, "Tick all shown").click()
    button(asking, "Seniors").click()
    expect(asking).to_have_count(0)
    to_attendance(page, 1)
    play(page, (1, 2, 3))
    button(page, "Close the event").click()
    link(page, "Check and download FIDE").click()
    for section in ("Juniors", "Seniors"):
        rows = re.findall(r"^001 +(\d+)", downloaded(page, f"{section} FIDE"), re.M)
        assert rows == list("123456")


def test_a_mcmahon_ends_in_the_egds_file_with_its_class(page):
    start_event(page, "McMahon", "Spring Open")
    page.get_by_label("Rounds", exact=True).fill("3")
    page.get_by_label("McMahon bar").fill("1d")
    expect(page.get_by_label("Most stones")).to_be_hidden()
    page.get_by_label(re.compile("^Handicap")).select_option("1")
    page.get_by_label("Most stones").fill("4")
    page.get_by_label("Minutes each").fill("30")
    page.get_by_label("Overtime").select_option(label="Fischer")
    page.get_by_label("Seconds").fill("10")
    expect(page.locator(".day-findings")).to_contain_text("EGF class B")
    button(page, "Next: the players").click()
    ranks = ["15k", "3d", "12k", "1d", "2k", "5k", "9k", "20k"]
    paste(page, [f"{name} {rank}" for name, rank in zip(children(8), ranks, strict=True)])
    expect(page.locator(".day-entries li").first).to_contain_text(re.compile("Omar.*Starts on 30", re.S))
    to_attendance(page, 1)
    play(page, (1, 2, 3))
    button(page, "Close the event").click()
    link(page, "Check and download EGD").click()
    file = downloaded(page, "Whole event EGD")
    assert "CL[B]" in file and "TM[50]" in file and "HA[h1]" in file
    assert max(map(int, re.findall(r"/[wb](\d)", file))) == 4


def test_the_count_at_check_in_is_right_when_answers_overtake_each_other(page):
    start_event(page, "Children's rating tournament", "Winter Cup")
    button(page, "Next: the players").click()
    paste(page, [f"{name} 15k" for name in children(4)])
    to_attendance(page, 1)
    held = []
    page.route("**/attendance/", lambda it: held.append((it, it.fetch())) if it.request.post_data else it.continue_())
    for count, name in enumerate(children(2), 1):
        button(page, name).click()
        while len(held) < count:
            page.wait_for_timeout(20)
    for name, (route, answer) in reversed(list(zip(children(2), held, strict=True))):
        route.fulfill(response=answer)
        expect(button(page, name)).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#count")).to_have_text("2 of 4 are here")


def test_the_second_half_of_a_double_click_releases_no_draft(page):
    first_round(page, "15k 15k")
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Unpair round 1").click()
    button(page, "Release round 1").hover()
    page.wait_for_load_state()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.locator("form[aria-busy]").count() == 0
    page.reload()
    expect(button(page, "Release round 1")).to_be_visible()


def test_a_tap_whose_answer_was_lost_says_so_and_counts_once(page, served, new_page):
    first_round(page, "15k 15k 14k 14k")
    phone = phone_of(page, served, new_page)

    def lose_the_answer(route):
        route.fetch()
        route.abort("internetdisconnected")

    phone.route("**/hall/results/**", lose_the_answer)
    side(phone, 1, "White").click()
    expect(table(phone, 1)).to_contain_text("Not saved")
    page.reload()
    page.once("dialog", lambda dialog: dialog.accept())
    tap(page, 1, "Black")
    with phone.expect_event("requestfailed", lambda request: request.method == "POST"):
        button(phone, "Try again").click()
    phone.unroute_all(behavior="wait")
    expect(side(phone, 1, "Black")).to_have_attribute("aria-pressed", "true")
    expect(table(phone, 1)).not_to_contain_text(re.compile("Not saved|Two different"))


def test_the_wall_and_a_familys_page_follow_the_round(page, served, new_page):
    first_round(page, "15k 15k 14k 14k")
    family, wall = new_page(served, phone=True), new_page(served)
    family.goto(url := hall_link(page, "Families"))
    wall.goto(f"{url}wall/")
    expect(wall.locator("#lines p")).to_contain_text(["Arjun A.", "Mei A.", "Omar A.", "Zoë A."])
    for typed, found in (("ar", "Arjun A.|Omar A."), ("Mei Ashgrove", "Mei A."), ("zoe", "Zoë A.")):
        family.get_by_label("Find a player").fill(typed)
        expect(family.get_by_role("listitem").locator("b")).to_have_text(found.split("|"))
    family.get_by_label("Find a player").fill("Quentin")
    expect(family.get_by_text("Nobody by that name")).to_be_visible()
    family.get_by_label("Find a player").fill("")
    link(family, "Zoë A.").click()
    expect(family.get_by_role("main")).to_contain_text(re.compile(r"Table [12].*next win earns the 14k", re.S))
    with family.expect_response(lambda reply: reply.status == 204):
        pass
    type_results(page, "wb")
    expect(family.get_by_role("main")).to_contain_text(re.compile(r"Finished.*Place \d", re.S))
    link(page, "Phones and wall").click()
    page.get_by_label("Announcement").fill("Lunch at noon")
    button(page, "Announce").click()
    expect(wall.get_by_text("Lunch at noon")).to_be_visible(timeout=15_000)
    expect(wall.get_by_role("heading", level=1)).to_have_text("Standings after round 1")

    # A new families' link: the organiser's own screen follows it, and any other says what happened.
    own = page.context.new_page()
    own.goto(f"{url}wall/")
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("[name=renew][value=hall_key]").click()
    expect(wall.get_by_text("link has been replaced")).to_be_visible()
    expect(family.get_by_role("heading", name="This link does not work")).to_be_visible()
    expect(own).to_have_url(hall_link(page, "Families") + "wall/")
    expect(own.get_by_text("No connection")).to_be_hidden()


def test_every_confirmed_result_outlives_a_killed_server(page, served, new_page, tmp_path):
    first_round(page)
    round_page, phone = urlsplit(page.url).path, phone_of(page, served, new_page)
    volunteers = urlsplit(phone.url).path
    phone.get_by_role("textbox", name="Table").fill("9")
    expect(side(phone, 9, "Black")).to_be_in_viewport()
    confirmed = {1: "White", 4: "Black", 7: "Black"}
    for number, colour in confirmed.items():
        tap(phone, number, colour)
    page.goto("about:blank")
    phone.goto("about:blank")
    served.process.kill()
    served.process.wait()

    with Served("serve", "--data", tmp_path / "club") as again:
        phone.goto(again.url + volunteers)
        tap(phone, 2, "White")
        page.goto(again.url + round_page)
        expect(page.locator("#status")).to_contain_text("4 of 9 results are in")
        for number, colour in confirmed.items():
            expect(side(page, number, colour)).to_have_attribute("aria-pressed", "true")
        page.close()
        phone.close()
    assert rankbook("verify", "--data", tmp_path / "club").returncode == 0
