import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.browser.conftest import HALL
from tests.browser.test_records import press
from tests.web.serving import rankbook

LONG = "Maximiliana Featherstonehaugh-Oakenshaw-Winterbourne"
CUP = f"""date,event,round,white,black,result,white_rank,black_rank
2025-03-01,Spring Cup,1,Zoë Marigold,Otto Pebblewick,1-0,20k,20k
2025-03-01,Spring Cup,1,{LONG},林小竹,1-0,20k,20k
2025-03-01,Spring Cup,2,{LONG},Otto Pebblewick,1-0,20k,20k
"""
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>'


def issue_the_cup(page):
    """Makes everything public too."""
    page.goto("/imports/")
    page.get_by_label("Results or a list").set_input_files(
        {"name": "cup.csv", "mimeType": "text/csv", "buffer": CUP.encode()}
    )
    press(page, "Upload")
    press(page, "Continue", "link")
    page.get_by_label("Go", exact=True).check()
    press(page, "Import")
    page.goto("/publishing/")
    for box in page.locator("[type=checkbox]:not([value=families])").all():
        box.check()
    press(page, "Save")
    press(page, "Publish")
    page.goto("/certificates/")
    press(page, "Spring Cup", "link")
    press(page, "Issue all 2")
    expect(page.get_by_role("status")).to_contain_text("Issued 2 certificates.")


def open_zoes(page):
    page.goto("/certificates/?q=zoe")
    press(page, "Zoë Marigold", "link")
    return page.locator("#serial").inner_text()


def check(page, home, serial):
    page.goto(home)
    page.get_by_role("link", name="Check a certificate").click()
    page.get_by_label("Serial number").fill(serial)
    press(page, "Check")
    return page.get_by_role("main")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@contextmanager
def file_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_a_certificate_is_issued_verified_flagged_by_a_correction_and_revoked(page, served, new_page):
    issue_the_cup(page)
    serial, stranger = open_zoes(page), new_page(served, phone=True)
    expect(check(stranger, "/public/", serial)).to_contain_text("This certificate is genuine")
    expect(stranger.get_by_role("main")).to_contain_text("Zoë M.")

    page.goto("/events/1/games/?round=1")
    page.get_by_role("link", name="Correct the game of Zoë Marigold").click()
    press(page, "Change", "link")
    page.get_by_label("Result").select_option(label="Black won")
    press(page, "See what changes")
    press(page, "Confirm the correction")
    press(page, "Decide what to do", "link")
    expect(page.get_by_role("main")).to_contain_text("It was issued for 20k, but the results now earn no certificate.")
    expect(check(stranger, "/public/", serial)).to_contain_text("This certificate is genuine")

    page.get_by_role("link", name="Revoke").click()
    page.get_by_label("Why").fill("The slip was misread")
    press(page, "Revoke")
    expect(page.get_by_role("status")).to_contain_text("The certificate is revoked.")
    expect(check(stranger, "/public/", serial)).to_contain_text("This certificate was revoked")


def test_a_restored_book_publishes_a_site_that_works_from_a_plain_file_server(page, new_page, tmp_path):
    issue_the_cup(page)
    page.goto("/certificates/design/")
    page.get_by_label("The school's logo").set_input_files(
        {"name": "a.svg", "mimeType": "image/svg+xml", "buffer": LOGO}
    )
    press(page, "Save")
    serial, www = open_zoes(page), tmp_path / "www"
    rankbook("backup", tmp_path / "club.backup", "--data", tmp_path / "club")
    rankbook("restore", tmp_path / "club.backup", "--data", tmp_path / "copy")
    done = rankbook("publish", www / "ratings", "--data", tmp_path / "copy")
    assert (done.returncode, done.stderr) == (0, "")
    frames = '<iframe src="ratings/embed/strength.html"></iframe><iframe src="ratings/verify/"></iframe>'
    (www / "index.html").write_text(f"<!doctype html>{frames}", encoding="utf-8")
    with file_server(www) as host:
        phone = new_page(host, phone=True)
        expect(check(phone, "/ratings/", "0000 0000 0000").get_by_role("alert")).to_contain_text("No certificate")
        expect(check(phone, "/ratings/", serial.lower().replace("-", " "))).to_contain_text("is genuine")
        assert phone.locator("img.logo").evaluate("logo => logo.decode().then(() => true)")
        phone.get_by_role("link", name="Players").click()
        phone.get_by_label("Find a player").fill("zoe")
        expect(phone.get_by_role("main").get_by_role("link")).to_have_text(["Zoë M."])
        press(phone, "Zoë M.", "link")
        expect(phone.get_by_role("main")).to_contain_text("20 kyu in Go")
        phone.goto("/")
        expect(phone.frame_locator("iframe >> nth=0").get_by_role("link", name="Zoë M.")).to_be_visible()
        expect(phone.frame_locator("iframe >> nth=1").locator("body")).to_be_hidden()


def test_a_plain_file_server_shows_a_familys_page_to_its_key_alone(page, new_page, tmp_path):
    def publish():
        page.goto("/publishing/")
        press(page, "Publish now")
        expect(page.locator("#web-space")).to_contain_text("Up to date", timeout=60_000)

    (www := tmp_path / "www").mkdir()
    issue_the_cup(page)
    with file_server(www) as host:
        page.goto("/publishing/")
        page.get_by_label("Family pages").check()
        page.get_by_label("Public address").fill(host.url)
        press(page, "Save")
        press(page, "Set up the web space", "link")
        page.get_by_role("radio", name="A folder").check()
        page.locator("[name=folder]").fill(str(www))
        page.get_by_label("Publish by itself").uncheck()
        press(page, "Test and save")
        page.goto("/families/")
        press(page, "Zoë Marigold", "link")
        press(page, "Make the link")
        link, family, phone = page.locator("#secret").input_value(), page.url, new_page(host, phone=True)
        assert link.startswith(f"{host.url}/family.html#")
        publish()
        phone.goto(link)
        expect(phone.get_by_role("main")).to_contain_text("New certificate")
        assert fits(phone)
        chinese = phone.context.browser.new_page(locale="zh-TW")
        chinese.goto(link)
        expect(chinese.locator(".version:visible")).to_have_attribute("lang", "zh-hant")
        chinese.close()
        phone.goto(link[:-1] + ("B" if link.endswith("A") else "A"))
        expect(phone.get_by_role("heading")).to_have_text("This link does not work")
        phone.goto(link.replace("127.0.0.1", HALL))
        expect(phone.get_by_role("heading")).to_have_text("This site lacks HTTPS")

        page.goto(family)
        page.once("dialog", lambda dialog: dialog.accept())
        press(page, "Replace the link")
        expect(page.locator("#secret")).not_to_have_value(link)
        new = page.locator("#secret").input_value()
        publish()
        phone.goto(link)
        expect(phone.get_by_role("heading")).to_have_text("This link does not work")
        phone.goto(new)
        expect(phone.get_by_role("main")).to_contain_text("Zoë Marigold")


def test_a_family_reads_its_page_on_a_phone_until_the_link_is_replaced(page, served, new_page):
    issue_the_cup(page)
    page.goto("/families/")
    press(page, LONG, "link")
    press(page, "Make the link")
    link, phone = page.locator("#secret").input_value(), new_page(served, phone=True)
    phone.goto(link)
    expect(phone.get_by_role("main")).to_contain_text("Entered at 20 kyu and won 2 of 2. That earns 18 kyu.")
    assert fits(phone)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Replace the link")
    expect(page.get_by_role("status")).to_contain_text("replaced")
    phone.reload()
    expect(phone.get_by_role("heading")).to_have_text("This link does not work")

    page.set_viewport_size(phone.viewport_size)
    event = ("certificates/", "certificates/names/", "fees/")
    paths = [
        "/certificates/",
        "/certificates/1/",
        "/fees/",
        "/fees/players/1/",
        "/publishing/",
        "/public/events/1.html",
    ]
    assert [
        path for path in (*paths, *(f"/events/1/{tab}" for tab in event)) if not (page.goto(path).ok and fits(page))
    ] == []
