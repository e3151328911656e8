import re

import pytest
from django.test import Client

from rankbook.club.accounts.links import first_run_link
from rankbook.club.accounts.people import add_user
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.players import add_player
from rankbook.club.ladders import managing
from rankbook.club.ladders.models import ChallengeRow, LadderRow
from rankbook.club.ladders.reading import up_to_date
from rankbook.web.ladders.editing import LadderForm
from tests.club.book import TEACHER, id_of
from tests.ladders.club import ANYBODY, beats, challenge, new_ladder, order
from tests.web.people import PASSWORD, client_of
from tests.web.queries import queries

pytestmark = pytest.mark.usefixtures("clock")


def phone_of(name):
    client = Client()
    client.force_login(add_user(name=name, username=name, password=PASSWORD, role="player", player=id_of(name)))
    return client


def test_a_player_sees_whom_they_can_challenge_and_why_not_the_others():
    ladder = new_ladder("Ann Bo Cy Di Ed Flo Gus")
    beats(ladder, "Flo", "Ed")
    page = phone_of("Ed").get("/ladders/club/").text
    assert re.findall(r'aria-label="Challenge (\w+)"', page) == ["Bo", "Cy", "Di"]
    assert all(words in page for words in ("Out of reach", "Rematch from 7 Apr 2025, 09:00", "Below you"))


def test_onlookers_see_who_defends_and_players_why_they_must_wait():
    ladder = new_ladder("Ann Bo Cy Di")
    challenge(ladder, "Cy", "Bo")
    managing.set_holiday(TEACHER, id_of("Ann"), True)

    def notes(client):
        rows = client.get("/ladders/club/").context["rows"]
        return [(bool(row["note"]), bool(row["timed"]), bool(row["label"])) for row in rows]

    plain, noted = (False, False, False), (True, False, False)
    assert notes(client_of("organiser")) == [plain, noted, plain, plain]
    assert notes(phone_of("Cy")) == [noted, (True, True, False), plain, plain]


def test_a_player_acts_only_for_themselves_and_an_organiser_for_anybody():
    ladder = new_ladder("Ann Bo Cy")
    game, cy = challenge(ladder, "Bo", "Ann"), phone_of("Cy")
    assert cy.post(f"/ladders/club/withdraw/?as={id_of('Ann')}").status_code == 403
    reply = cy.post(f"/ladders/club/games/{game.id}/report/", {"winner": id_of("Bo")}, follow=True)
    assert "This game is between Bo and Ann" in reply.text and not ChallengeRow.objects.get().reporter
    assert "not linked to a player" in client_of("volunteer").post("/ladders/club/join/", follow=True).text
    organiser = client_of("organiser")
    organiser.post(f"/ladders/club/games/{game.id}/settle/", {"ruling": f"forfeit {id_of('Bo')}"})
    organiser.post(f"/ladders/club/withdraw/?as={id_of('Ann')}")
    organiser.post(f"/ladders/club/players/{id_of('Cy')}/subscriber/", {"subscriber": "yes"})
    assert (order(ladder), PlayerRow.objects.get(subscriber=True).name) == ("Bo Cy", "Cy")


def test_opening_any_page_or_setting_the_holiday_flag_keeps_a_place(clock):
    ladder = new_ladder("Ann Bo Cy", "ogs-ladder", **ANYBODY)
    phone_of("Cy").post("/ladders/club/holiday/", {"away": "yes"})
    clock.wait(days=10)
    phone_of("Bo").get("/lists/")
    clock.wait(days=10)
    assert order(up_to_date(ladder)) == "Bo Cy"


def test_a_long_ladder_opens_at_the_players_own_page_with_no_more_queries():
    ladder = new_ladder("Ann Bo")
    bo, organiser = phone_of("Bo"), client_of("organiser")
    few = queries(bo, "/ladders/club/")
    for n in range(60):
        managing.join(TEACHER, ladder.id, add_player(TEACHER, f"Pupil {n}").id)
    assert queries(bo, "/ladders/club/") == few <= 28
    assert "51–62 of 62" in phone_of("Pupil 55").get("/ladders/club/").text
    assert "51–62 of 62" in organiser.get("/ladders/club/?page=99").text
    assert organiser.get("/ladders/club/?q=pupil+59").text.count('<li class="rung') == 1


def test_every_page_shows_a_name_as_text(clock):
    ladder = new_ladder("Ann <i>Bo</i>")
    game = beats(ladder, "<i>Bo</i>", "Ann")
    clock.wait(days=7)
    challenge(ladder, "Ann", "<i>Bo</i>")
    paths = ("", "club/", "club/games/", f"club/games/{game.id}/", "club/history/", f"club/players/{id_of('Ann')}/")
    for client in (phone_of("Ann"), client_of("organiser")):
        pages = [client.get(f"/ladders/{path}").text for path in paths]
        assert [("&lt;i&gt;Bo" in page, "<i>" in page) for page in pages] == [(True, False)] * len(paths)
    assert "From 1 on 1 Apr 2025 to 2 on 8 Apr 2025." in pages[-1]


def test_an_organiser_creates_a_ladder_and_chooses_its_options():
    organiser = client_of("organiser")
    organiser.post("/ladders/new/", {"name": "Tuesdays", "sport": "go", "rules": "club-ladder"})
    typed = LadderForm(None, LadderRow.objects.get()).initial | {"win": "swap", "places": 2, "deadline_days": 21}
    wrong = organiser.post("/ladders/tuesdays/edit/", typed | {"text": typed["text"].replace("outgoing", "outgoin")})
    assert "outgoin" in wrong.text and LadderRow.objects.get().settings.results.win == "leapfrog"
    typed["text"] = typed["text"].replace("outgoing = 1", "outgoing = 3")
    page = organiser.post("/ladders/tuesdays/edit/", typed, follow=True).text
    assert all(words in page for words in ("swap places", "within 21 days", "up to 2 places", "have 3 challenges"))
    organiser.post("/ladders/tuesdays/add/", {"player": add_player(TEACHER, "Ann").name})
    assert b"join,Ann" in organiser.get("/ladders/tuesdays/log.csv").getvalue()
    organiser.post("/ladders/tuesdays/delete/")
    assert not LadderRow.objects.exists()


def test_the_first_run_offers_a_new_go_server():
    person = {"name": "Olive", "username": "olive", "password": PASSWORD}
    club = {"club-name": "Stone Server", "club-sports": "go", "club-time_zone": "UTC", "club-kind": "game-server"}
    assert Client().post(f"/setup/first-run/{first_run_link()}/", person | club).status_code == 302
    assert list(RatingList.objects.exclude(slug="elo").values_list("slug", flat=True)) == ["igs", "glicko2"]
    assert LadderRow.objects.count() == 3
