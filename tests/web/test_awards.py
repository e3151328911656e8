"""The organiser's pages for certificates."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rankbook.club.awards import issuing, printing
from rankbook.club.book import players
from rankbook.club.book.club import the_club
from tests.club.awards import certificate_of, correct, spring_cup, states
from tests.club.book import TEACHER, id_of
from tests.said import says

pytestmark = pytest.mark.django_db

LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>'
DESIGN = {"design": "board", "paper": "letter", "given_first": "False", "language": "fr", "second_language": "zh_Hans"}


def body(reply):
    assert reply.status_code == 200
    return b"".join(reply.streaming_content)


def test_a_design_is_saved_with_its_logo_and_a_wrong_picture_changes_nothing(organiser):
    wrong = organiser.post("/certificates/design/", DESIGN | {"logo": SimpleUploadedFile("logo.png", b"a photo")})
    assert ("logo.png" in wrong.text, printing.style().design) == (True, "classic")
    organiser.post("/certificates/design/", DESIGN | {"logo": SimpleUploadedFile("logo.svg", LOGO)})
    organiser.post("/certificates/design/", DESIGN | {"signatory": "Olive Owner"})
    assert (printing.issuer().logo.content, printing.style().language, the_club().given_first) == (
        LOGO,
        "fr",
        False,
    )
    assert body(organiser.get("/certificates/design/sample.png")).startswith(b"\x89PNG")
    organiser.post("/certificates/design/", DESIGN | {"remove": "logo"})
    assert printing.issuer().logo is None


def test_odd_and_unprintable_names_are_pointed_out_and_mended(organiser):
    url, bo, cy = f"/events/{spring_cup()}/certificates/", id_of("Bo Ash"), id_of("Cy Cole")
    players.edit_player(TEACHER, bo, print_name="Bo20k Ash")
    players.edit_player(TEACHER, cy, print_name="Cy \U00013000")
    assert "before you print:</b> Bo20k Ash" in organiser.get(url).text
    assert "Cannot be printed" in organiser.post(f"{url}issue/", follow=True).text
    assert "U+13001" in organiser.post(f"{url}names/", {f"printed-{cy}": "Cy \U00013001"}).text
    organiser.post(f"{url}names/", {f"printed-{bo}": "Bo Ash", f"printed-{cy}": "Cyrus Cole"})
    assert body(organiser.get(f"{url}preview.png", {"line": f"{cy}:"})).startswith(b"\x89PNG")
    page = organiser.post(f"{url}issue/", follow=True).text
    assert ("Issued 3 certificates." in page, "Cyrus Cole" in page, "Bo20k" in page) == (True, True, False)


def test_champions_ratings_are_typed_or_imported(organiser):
    event, ed = spring_cup(), id_of("Ed Eng")
    url = f"/events/{event}/champions/"
    assert "Enter the rating too." in organiser.post(url, {f"rating-{ed}": "", f"games-{ed}": "10"}).text
    organiser.post(url, {f"rating-{ed}": "225", f"games-{ed}": "10"})
    assert states(event)["Ed Eng"] == "ready 2d"
    sheet = SimpleUploadedFile("cga.csv", b"name;cga_rating;cga_games\nEd Eng;226;10\n")
    page = organiser.post(url, {"import": "yes", "sheet": sheet}, follow=True).text
    assert ("no rating for: Flo Fay" in page, states(event)["Ed Eng"]) == (True, "ready 3d")
    strangers = SimpleUploadedFile("cga.csv", b"name,cga_rating\nSome Stranger,300\n")
    assert says(
        organiser.post(url, {"import": "yes", "sheet": strangers}).text,
        "awards.no_ratings",
        names=("Ed Eng", "Flo Fay"),
    )
    organiser.post(url, {f"rating-{ed}": "", f"games-{ed}": ""})
    assert "Ed Eng" not in states(event)


def test_a_flagged_certificate_is_found_by_its_serial_number_and_replaced_once(organiser):
    issuing.issue_event(TEACHER, spring_cup())
    old = certificate_of("Ann Ash")
    correct("Ann Ash", "Di Dunn", "0-1")
    found = organiser.get("/certificates/", {"q": old.serial.lower()}).context["issued"]
    assert [held.certificate for held in found] == [old]
    assert "Replace it with 18k" in organiser.get(f"/certificates/{old.id}/").text
    assert [organiser.post(f"/certificates/{old.id}/replace/").status_code for _ in range(2)] == [302, 400]
    assert "undermined" not in organiser.get("/certificates/flags/").text
