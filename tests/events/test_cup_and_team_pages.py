"""The pages, print-outs and API of knock-outs and team events."""

import pytest

from rankbook.club.book.models import EventRow
from rankbook.club.book.players import add_player
from rankbook.club.events import teams
from rankbook.model.events import System
from rankbook.web.events.kinds import TEAM_TEMPLATES
from tests.club.book import TEACHER
from tests.events.test_cups import CupHall
from tests.events.test_teams import League
from tests.web.people import client_of
from tests.web.test_api_routes import Api

pytestmark = pytest.mark.django_db


def as_shown(form):
    return {field.name: field.value() for field in form if field.value() not in (None, False)}


@pytest.mark.parametrize("template", ["cup", *TEAM_TEMPLATES])
def test_each_kind_starts_from_its_form_and_saving_its_settings_changes_nothing(template):
    client, url = client_of("organiser"), f"/events/new/{template}/"
    assert client.post(url, {"sport": "go"} | as_shown(client.get(url).context["form"]) | {"name": "Ours"}).url
    event = EventRow.objects.get(name="Ours")
    assert (bool(event.setup.knockout), bool(event.setup.teams)) == (template == "cup", template != "cup")
    url = f"/events/{event.id}/settings/"
    assert client.post(url, as_shown(client.get(url).context["form"])).status_code == 302
    assert EventRow.objects.get(name="Ours").setup == event.setup
    for page in ("", "rounds/1/attendance/", "finish/"):
        assert client.get(f"/events/{event.id}/{page}").status_code == 200


@pytest.mark.parametrize("make", [lambda: CupHall(6, groups=2, plate=True), lambda: League(3, System.SWISS, rounds=3)])
def test_every_page_opens_in_every_round(make):
    hall, client = make(), client_of("organiser")
    own, key = f"/events/{hall.id}/", f"/hall/{hall.now.managed.hall_key}/"
    while hall.now.rounds_left:
        hall.draft()
        round = hall.now.coming
        assert client.get(f"{own}rounds/{round}/draft/").status_code == 200
        hall.play()
        for url in (own, f"{own}rounds/{round}/", key, f"{key}wall/"):
            assert client.get(url).status_code == 200
    assert "Ann Ash" not in client.get(key).text
    assert client.get(f"{own}finish/").status_code == 200
    for sheet in ("wall-chart", "rounds/1/pairings"):
        assert b"".join(client.get(f"{own}{sheet}.pdf").streaming_content).startswith(b"%PDF")


def test_a_squads_button_acts_once():
    match, client = League(), client_of("organiser")
    press = {"version": teams.squads_version(match.now), "team": 1, "up": match.ids["Cy Ash"]}
    for _ in range(2):
        client.post(f"/events/{match.id}/teams/", press)
    assert list(map(match.now.tournament.name, match.now.teams.teams[1].players)) == ["Ann Ash", "Cy Ash", "Bo Ash"]


def play(api, event, round):
    games = api("post", f"/events/{event}/rounds", {"round": round})["games"]
    for game in games:
        api("patch", f"/games/{game['id']}", {"result": "1-0"})
    return games


def test_a_program_runs_a_team_match():
    api, ids = Api(), [add_player(TEACHER, name).id for name in ("Ann", "Bo", "Cy", "Di", "Ed")]
    event = api("post", "/events", {"name": "Match", "sport": "chess", "system": "round-robin"})["id"]
    squads = [{"name": "Ash", "players": ids[:3]}, {"name": "Birch", "players": ids[3:]}]
    api("put", f"/events/{event}/teams", {"boards": 2, "teams": squads})
    api("put", f"/events/{event}/teams/1/lineups/1", {"players": [ids[0], ids[2]]})
    assert api("put", f"/events/{event}/teams/2/lineups/1", {"players": [None, ids[3]]})["teams"][1]["lineups"] == {
        "1": [None, ids[3]]
    }
    api("put", f"/events/{event}/teams/2/lineups/1", {"players": None})
    games, answer = play(api, event, 1), api("get", f"/events/{event}/teams")
    assert answer["teams"][0]["lineups"] == {"1": [ids[0], ids[2]]}
    [match] = answer["matches"]
    assert (match["match_points"], match["games"]) == ([1, 1], [game["id"] for game in games])
    assert api.send("put", f"/events/{event}/bracket", {"plate": True}).json()["reason"] == "squads.no_knockout"


def test_a_program_runs_a_cup_and_is_told_what_a_correction_undoes():
    api = Api()
    event = api("post", "/events", {"name": "Cup", "sport": "chess"})["id"]
    api("put", f"/events/{event}/bracket", {"games": 1})
    for name in ("Ann", "Bo", "Cy", "Di"):
        api("put", f"/events/{event}/entries/{add_player(TEACHER, name).id}", {"rating": 1200})
        if name == "Cy":
            assert api("get", f"/events/{event}/bracket")["matches"][0]["players"][1] is None
    (semi, _), [final] = play(api, event, 1), play(api, event, 2)
    assert api("get", f"/events/{event}/bracket")["matches"][-1]["winner"] == final["white"]["id"]
    assert api.send("patch", f"/games/{semi['id']}", {"result": "0-1"}).json()["reason"] == "cups.would_undo"
    api("patch", f"/games/{final['id']}", {"void": True})
    api("patch", f"/games/{semi['id']}", {"result": "0-1"})
    assert semi["black"] in [play(api, event, 2)[0][side] for side in ("white", "black")]
