"""What an organiser and a volunteer do in the hall, as they would do it."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)  # a busy computer takes a while over a round of results

_GIVEN = "Mei Omar Zoë Arjun Lena Tomás Yuna Felix Noor Hugo Ida Kofi Sofia Ravi Elsa Jun Amara Theo Lina Bruno"
_FAMILY = ("Ashgrove", "Birchwood", "Cedarfield", "Dovecote")


def children(count):
    return [f"{given} {family}" for family in _FAMILY for given in _GIVEN.split()][:count]


def button(page, name, **options):
    return page.get_by_role("button", name=name, **options)


def link(page, name, **options):
    return page.get_by_role("main").get_by_role("link", name=name, **options)


def start_event(page, template, name):
    page.goto("/")
    link(page, "Run a tournament").first.click()
    link(page, template).click()
    page.get_by_label("Name", exact=True).fill(name)


def paste(page, lines):
    page.get_by_label("One player on each line").fill("\n".join(lines))
    button(page, "Enter these players").click()


def to_attendance(page, round):
    link(page, f"Next: round {round}").click()


def pair_and_release(page, round):
    button(page, f"Pair round {round}").click()
    button(page, f"Release round {round}").click()
    expect(page.locator("#status")).to_contain_text("0 of")


def hall_link(page, heading):
    """The address under one of the QR codes. The page stays where it was."""
    back = page.url
    link(page, "Phones and wall").click()
    url = page.locator("section", has=page.get_by_role("heading", name=heading)).get_by_role("link").inner_text()
    page.goto(back)
    return url


def table(page, number):
    return page.get_by_role("form", name=f"Table {number}", exact=True)


def side(page, number, colour):
    return table(page, number).get_by_role("button", name=f"{colour} won:")


def tap(page, number, colour):
    side(page, number, colour).click()
    expect(side(page, number, colour)).to_have_attribute("aria-pressed", "true")


def type_results(page, keys):
    """From the keyboard alone: a key for each open table, in order."""
    expect(page.get_by_role("textbox", name="Table")).to_be_focused()
    page.keyboard.type(keys)
    expect(page.locator("#status")).to_contain_text("Nothing is missing.")


def open_tables(page):
    return page.locator(".day-table:not(.done)").count()
