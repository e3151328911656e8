from playwright.sync_api import expect

from tests.browser.day import button, start_event
from tests.browser.test_certificates import CUP, fits
from tests.browser.test_records import press
from tests.web.serving import rankbook


def drop(page, file):
    page.goto("/imports/")
    page.get_by_label("Results or a list").set_input_files(file)
    press(page, "Upload")


def test_a_certificate_from_another_school_starts_the_next_event(page, tmp_path):
    host, results, file = ("--data", tmp_path / "host"), tmp_path / "cup.csv", tmp_path / "cup.json"
    results.write_text(CUP, encoding="utf-8")
    for command in (("import", results), ("issue", "Spring Cup"), ("share", "Spring Cup", "--output", file)):
        assert (done := rankbook(*command, *host)).returncode == 0, done.stderr
    page.set_viewport_size({"width": 360, "height": 740})
    main = page.get_by_role("main")

    altered = {"name": "cup.json", "mimeType": "application/json", "buffer": file.read_bytes().replace(b"20k", b"2k")}
    drop(page, altered)
    expect(page.locator("body")).to_contain_text("changed or damaged")

    drop(page, file)
    assert page.locator("#fingerprint").inner_text() in done.stdout + done.stderr
    assert fits(page)
    page.get_by_label("They have read me this fingerprint").check()
    press(page, "Import")
    expect(main).to_contain_text("2 certificates are issued")
    expect(main.get_by_role("link", name="Fees")).to_have_count(0)
    expect(main.get_by_role("button", name="Issue")).to_have_count(0)

    start_event(page, "Children's rating tournament", "Summer Cup")
    button(page, "Next: the players").click()
    page.get_by_label("One player on each line").fill("Maximiliana Featherstonehaugh-Oakenshaw-Winterbourne")
    button(page, "Enter these players").click()
    expect(main.locator("li, tr").filter(has_text="Maximiliana").first).to_contain_text("18k")
