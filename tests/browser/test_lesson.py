"""A class, on a teacher's phone."""

from playwright.sync_api import expect

from tests.browser.day import button, children, link


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_teacher_runs_a_class_on_a_phone(page, served, new_page):
    expect(link(page, "Start a lesson")).to_have_count(0)
    names = children(7)
    for level, name in enumerate(names):
        page.goto("/players/new/")
        page.locator("[name=name]").fill(name)
        page.evaluate(
            """(cells) => { for (const it in cells) document.querySelector(`main [name=${it}]`).value = cells[it] }""",
            {"school_class": "Owls", "rank": f"{20 - level}k"},
        )
        with page.expect_navigation():
            page.locator("[name=name]").press("Enter")
    phone = new_page(served, phone=True)
    phone.context.add_cookies(page.context.cookies())
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.goto("/")
    for step in (link(phone, "Start a lesson"), link(phone, "Owls"), button(phone, "Pair")):
        expect(step).to_be_in_viewport()
        assert fits(phone)
        step.tap()
    playing, status = phone.locator(".day-table:not(.done)"), phone.locator("#status")
    expect(playing).to_have_count(3)
    waiting = status.locator("b").inner_text()
    assert waiting in names
    assert fits(phone)

    playing.first.locator(".day-side").first.tap()
    expect(playing.first).to_contain_text(waiting)
    expect(playing).to_have_count(3)

    button(phone, "No more new games").tap()
    expect(button(phone, "Go on pairing")).to_be_visible()
    playing.last.locator(".day-side").last.tap()
    expect(playing).to_have_count(2)
    playing.last.get_by_text("Forfeits and more").tap()
    playing.last.get_by_role("button", name="Cancel this game").tap()
    expect(playing).to_have_count(1)

    button(phone, "End the lesson").tap()
    expect(status).to_contain_text("2 games")
    expect(playing).to_have_count(0)
    link(phone, "Who came").tap()
    link(phone, "Attendance at all lessons").tap()
    expect(phone.get_by_text("Came", exact=True)).to_have_count(7)
    assert fits(phone)
