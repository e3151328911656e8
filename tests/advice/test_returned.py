"""An association's advice, on its way back to one school."""

from datetime import date

import pytest

from rankbook.club.advice.advising import club_advice
from rankbook.club.advice.returned import ChildPart, part_for, returned_advice
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.privacy import erase_player
from rankbook.club.exchange.sending import send_back, send_event
from rankbook.wording import say
from tests.advice.schools import HEADER, games_sheet, imported, match, players_sheet, pupils
from tests.club.book import TEACHER, id_of, load
from tests.exchange.books import MAPLE, UNION, Books, take
from tests.exchange.test_pages import dropped
from tests.said import says
from tests.web.people import client_of

SEND = "/advice/schools/send/"


@pytest.fixture
def books(db):
    """The association has Maple's event, at which Maple's children, the Oaks, won one game in ten. It is left open."""
    books = Books()
    books.open(MAPLE)
    load(HEADER + match("Oak", "Ash", 1), roster=pupils("Oak", "Ash").replace(",Oak\n", f",{MAPLE}\n"), sport="go")
    file = send_event(TEACHER, EventRow.objects.get().id)
    books.open(UNION)
    take(file)
    return books


def test_a_school_gets_its_own_part_and_nothing_of_the_others(books):
    client, sent = client_of("organiser"), part_for(club_advice(), MAPLE)
    assert dict(client.get(SEND).context["schools"]) == {"Ash": 10, MAPLE: 10}
    assert len(client.get(SEND, {"school": MAPLE}).context["part"]["children"]) == 10
    file = client.post(f"{SEND}?school={MAPLE}").getvalue()
    assert b"Oak 1" not in file
    assert str(PlayerRow.objects.get(name="Ash 1").uid).encode() not in file
    by_name = {PlayerRow.objects.get(id=id).name: child for id, child in sent.children.items()}

    books.open(MAPLE)
    owner = client_of("owner")
    assert owner.post(dropped(owner, file), {"place": 0, "trust": "on"}).url == "/advice/received/"
    ((sender, _, part),) = returned_advice()
    assert (sender, part.comparison, part.comparison.finding) == (UNION, sent.comparison, "above")
    assert part.children == {id_of(name): child for name, child in by_name.items()}
    assert sum(child.across.wins for child in part.children.values()) == 5
    page = owner.get("/advice/received/").text
    assert ("Ranks stand above" in page, page.count("Worth a look"), "Ash 1" in page) == (True, 5, False)
    assert client_of("volunteer").get("/advice/received/").status_code == 403

    erase_player(TEACHER, id_of("Oak 1"))
    assert len(returned_advice()[0].part.children) == 9


def test_only_an_association_sends_and_only_to_a_school_that_has_played(books):
    client = client_of("organiser")
    assert says(client.post(f"{SEND}?school=Yew", follow=True).text, "advice.no_such_school", school="Yew")
    books.open(MAPLE)
    client = client_of("owner")
    assert (client.get(SEND).status_code, SEND in client.get("/advice/").text) == (404, False)


def test_figures_that_make_no_sense_are_not_shown(books):
    file = send_back(TEACHER, MAPLE, "advice", {id_of("Oak 1"): {"placed": {"estimate": "99k"}}})
    books.open(MAPLE)
    take(file)
    assert "cannot be read" in client_of("organiser").get("/advice/received/").text


def test_flags_and_estimates_survive_the_journey(db, tmp_path, monkeypatch):
    monkeypatch.setattr("rankbook.club.book.models.Club.today", lambda club: date(2024, 12, 1))
    imported(tmp_path, games_sheet(), players_sheet())
    advice = club_advice()
    sam = part_for(advice, "Maple").children[id_of("Sam Stuck")]
    arrived = ChildPart.model_validate_json(sam.model_dump_json())
    advised = next(child for child in advice.children if child.player == id_of("Sam Stuck"))
    assert (arrived.flags, arrived.placed.estimate) == (("stuck", "under-ranked"), advised.estimate)
    assert f"Enter at {advised.entry_rank}." in say(arrived.reason)
