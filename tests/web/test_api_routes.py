"""Players, games, events and histories, and what guards every route."""

import pytest

from rankbook.club.accounts.rights import Right
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import AuditEntry, GameRow, PlayerRow
from rankbook.club.idempotency.models import KeptAnswer
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.api import guards
from tests.club.book import TEACHER, id_of, load, new_list, play, table, wall_chart
from tests.said import Said
from tests.web.test_api import GAME, holder, operations, problem

pytestmark = pytest.mark.django_db


class Api:
    def __init__(self, *scopes):
        self.client = holder(*scopes)

    def send(self, method, path, body=None, key=""):
        options = {"content_type": "application/json", "headers": {"Idempotency-Key": key}}
        return getattr(self.client, method)(f"/api/v1{path}", body or "", **options)

    def __call__(self, method, path, body=None, key=""):
        reply = self.send(method, path, body, key)
        assert reply.status_code < 300, reply.text
        return reply.content and reply.json()


@pytest.fixture
def api():
    return Api()


def test_a_player_is_added_found_and_changed(api):
    ann = api("post", "/players", {"name": "Ann Example", "number": "41", "rank": "15 kyu", "email": "a@example.org"})
    api("post", "/players", {"name": "Bo Sample"})
    assert (ann["rank"], ann["email"], ann["country"]) == ("15k", "a@example.org", None)
    assert (
        api("get", "/players?search=EXAMPLE ann") == api("get", "/players?number=41") == {"players": [ann], "total": 1}
    )
    assert api("get", "/players?limit=1&offset=1")["players"][0]["name"] == "Bo Sample"
    changed = api("patch", f"/players/{ann['id']}", {"email": None, "subscriber": True})
    assert changed == ann | {"email": None, "subscriber": True} == api("get", f"/players/{ann['id']}")
    assert api.send("post", "/players", {"name": "bo sample"}).json()["reason"] == "book.name_taken"


def test_only_an_organisers_token_sees_personal_details(api):
    ann = api("post", "/players", {"name": "Ann", "born": "2014", "email": "a@example.org", "household": "Example"})
    reader = Api(Right.READ, Right.RECORD)
    for seen in (reader("get", f"/players/{ann['id']}"), reader("get", "/players")["players"][0]):
        assert ann.keys() - seen.keys() == {"born", "email", "household"}
    assert reader.send("get", f"/players/{ann['id']}/export").status_code == 403
    assert api("get", f"/players/{ann['id']}/export")["player"]["born"] == "2014"


def test_a_reading_token_changes_nothing():
    reader = holder(Right.READ)
    assert {reader.generic(method, url).status_code for method, url in operations() if method != "GET"} == {403}


def test_a_batch_is_recorded_whole_or_not_at_all(api):
    wrong = api.send("post", "/games/batch", {"games": [GAME, GAME | {"result": "maybe"}, GAME | {"black": "Ann"}]})
    assert [error["figures"]["number"] for error in wrong.json()["errors"]] == [2, 3]
    assert (GameRow.objects.count(), PlayerRow.objects.count()) == (0, 0)
    mistyped = api.send("post", "/games/batch", {"games": [GAME, GAME | {"hanicap": 2}]})
    assert mistyped.json()["errors"][0]["field"] == "games.1.hanicap"
    assert api.send("post", "/games/batch", {"games": [GAME] * 501}).status_code == 422
    batch = {"games": [GAME, GAME | {"white": "Cy", "black": "Di"}]}
    assert api("post", "/games/batch", batch, "monday") == api("post", "/games/batch", batch, "monday")
    assert (wall_chart(), table()) == ("Ann-Bo 1-0, Cy-Di 1-0", {"Ann": 1510, "Cy": 1510, "Bo": 1490, "Di": 1490})


def test_one_more_game_in_a_finished_event_is_taken_with_a_warning(api):
    load("date,event,round,white,black,result\n2025-03-01,Cup,1,Ann,Bo,1-0\n")
    more = GAME | {"event": "Cup", "date": "2025-03-01", "round": 2}
    assert api("post", "/games", more)["warnings"] == [Said("book.event_complete", name="Cup")]
    batch = api("post", "/games/batch", {"games": [more | {"round": 3}, GAME]})["games"]
    assert ["warnings" in game for game in (*batch, api("get", f"/games/{batch[0]['id']}"))] == [True, False, False]


def test_changing_the_start_of_somebody_who_has_played_says_what_follows(api):
    play("Ann-Bo 1-0")
    ann, cy = f"/players/{id_of('Ann')}", f"/players/{api('post', '/players', {'name': 'Cy'})['id']}"
    assert api("patch", ann, {"rating": 1700})["warnings"] == [Said("people.starts_corrected", names=("Ann",))]
    for path, changes in ((ann, {"rating": 1700}), (ann, {"country": "Ruritania"}), (cy, {"rating": 1700})):
        assert "warnings" not in api("patch", path, changes)


def test_taking_up_a_second_game_corrects_nothing(api):
    play("Ann-Bo 1-0", sport="go")
    assert "warnings" not in api("patch", f"/players/{id_of('Ann')}", {"figures_for": "chess", "rating": 1200})


@pytest.mark.parametrize("start", ["", "1400"])
def test_a_sheet_that_changes_or_fills_in_such_a_start_says_the_same(start):
    load("white,black,result\nAnn,Bo,1-0\n", roster=f"name,rating\nAnn,{start}\nBo,1500\nCy,1400\n")
    imported = load("", roster="name,rating\nAnn,1700\nBo,1500\nCy,1700\n", take_changes=bool(start))
    assert imported.notes == [Said("people.starts_corrected", names=("Ann",))]


def test_a_correction_moves_the_ratings_and_is_logged(api):
    path = f"/games/{api('post', '/games', GAME)['id']}"
    assert api("patch", path, {"result": "0-1", "time": "14:30", "why": "Misheard"})["time"] == "14:30:00"
    assert (table(), AuditEntry.objects.last().why) == ({"Bo": 1510, "Ann": 1490}, "Misheard")
    cy = api("post", "/players", {"name": "Cy", "number": "7"})["id"]
    assert api("patch", path, {"black": cy})["black"] == {"id": cy, "name": "Cy", "number": "7"}
    assert api.send("patch", path, {"white": 987654}).status_code == 404
    assert api("patch", path, {"void": True}) == api("get", path)
    assert (api("get", "/games")["total"], api("get", "/games?void=true")["total"]) == (0, 1)


def test_games_are_filtered_and_name_a_merged_player_as_who_they_are_now(api):
    play("Ann-Bo 1-0, Cy-Di 1-0")
    play("Anne-Cy 0-1", day=2)
    merge_players(TEACHER, duplicate=id_of("Anne"), into=id_of("Ann"))
    assert [game["white"]["name"] for game in api("get", f"/games?player={id_of('Ann')}")["games"]] == ["Ann", "Ann"]
    assert [api("get", f"/games?{when}")["total"] for when in ("since=2025-03-02", "until=2025-03-01")] == [1, 2]


def test_an_event_takes_entries_and_results_and_gives_standings(api):
    event = api("post", "/events", {"name": "Spring", "sport": "chess", "start": "2025-03-01"})
    path = f"/events/{event['id']}"
    assert api.send("get", f"{path}/standings").status_code == 404
    api("post", "/games", GAME | {"event": "Spring", "round": 1})
    entry = api("put", f"{path}/entries/{id_of('Bo')}", {"rating": 1200})
    assert api("get", f"{path}/entries")["entries"] == [entry] and entry["rating"] == 1200
    api("delete", f"{path}/entries/{id_of('Bo')}")
    assert api("get", f"{path}/entries")["total"] == 0
    placed = api("get", f"{path}/standings")["players"]
    assert [(it["player"]["name"], it["score"]) for it in placed] == [("Ann", 1), ("Bo", 0)]
    assert api("get", f"/games?event={event['id']}")["total"] == 1
    assert [api("patch", path, {"place": "The hall"})] == api("get", "/events")["events"]


def test_a_history_gives_each_change_with_its_reason(api):
    play("Ann-Bo 1-0, Ann-Cy 0-1")
    history = api("get", f"/lists/elo/players/{id_of('Ann')}?limit=1&offset=1")
    (change,) = history["changes"]
    assert (history["total"], change["opponent"]["name"], change["before"], change["after"]) == (2, "Bo", 1500, 1510)
    assert change["detail"] and api("get", f"/players/{id_of('Ann')}/ratings")["ratings"] == {"elo": history["line"]}


def test_the_stakes_are_what_the_game_at_the_proper_handicap_then_does(api):
    slug = new_list("igs").slug
    weak, strong = (api("post", "/players", {"name": rank, "rank": rank, "games": 100})["id"] for rank in ("7k", "3k"))
    terms = api("get", f"/lists/{slug}/matchup?one={weak}&other={strong}")
    assert (terms["white"]["line"]["name"], terms["handicap"], terms["even"]) == ("3k", 4, False)
    api("post", "/games", {"white": "3k", "black": "7k", "result": "B+R", "handicap": 4, "komi": terms["komi"]})
    ratings = [line["rating"] for line in api("get", f"/lists/{slug}")["players"]]
    assert ratings == pytest.approx([terms["white"]["loss"]["rating"], terms["black"]["win"]["rating"]])
    assert terms["black"]["win"]["rating"] > terms["black"]["line"]["rating"]


def test_a_key_does_a_request_once_and_a_refusal_does_not_use_it_up(api):
    assert api.send("post", "/events", {"name": " "}, "spring").status_code == 422
    first, again = (api.send("post", "/events", {"name": "Spring"}, "spring") for _ in range(2))
    assert (again.status_code, again.json(), api("get", "/events")["total"]) == (201, first.json(), 1)
    assert api.send("post", "/events", {"name": "Autumn"}, "spring").json()["reason"] == "api.key_reused"
    assert Api(Right.RECORD).send("post", "/events", {"name": "Spring"}, "spring").status_code == 403


def test_erasure_clears_the_kept_answers_and_a_repeat_does_not_bring_the_player_back(api):
    player = {"name": "Zoë Example", "email": "zoe@example.org"}
    api("post", f"/players/{api('post', '/players', player, 'zoe')['id']}/erase", {})
    assert (api.send("post", "/players", player, "zoe").status_code, KeptAnswer.objects.get().body) == (410, None)
    assert api("get", "/players")["total"] == 0


def test_a_token_past_its_rate_waits_and_others_do_not(api, settings, monkeypatch):
    settings.RATE_LIMIT, other, clock = 2, Api(), [45.0]
    monkeypatch.setattr(guards, "monotonic", lambda: clock[0])
    replies = [api.send("get", "/lists") for _ in range(3)]
    assert ([reply.status_code for reply in replies], replies[2]["Retry-After"]) == ([200, 200, 429], "15")
    assert other("get", "/lists")["lists"][0]["slug"] == "elo"
    clock[0] += 15
    assert api("get", "/lists")["total"] == 1


def test_a_body_past_the_limit_is_refused(api):
    assert problem(api.send("post", "/games", GAME | {"event": "x" * 1_000_000}))[0] == 413


@pytest.mark.parametrize(
    "body",
    [b"[]", b"null", b"\xff", b"[" * 100_000, b'{"komi": ' + b"9" * 5000 + b"}"],
    ids=lambda body: str(len(body)),
)
def test_a_body_that_is_no_json_object_is_refused(api, body):
    assert problem(api.send("patch", "/games/1", body))[0] == 400


def test_a_database_that_is_busy_asks_for_the_request_again(api, monkeypatch):
    def busy(*arguments, **options):
        raise Refusal(Reason("book.busy"))

    monkeypatch.setattr("rankbook.club.book.group_commit.operation", busy)
    reply = api.send("post", "/games", GAME)
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")
    monkeypatch.undo()
    assert api("post", "/games", GAME)["id"] == 1


@pytest.mark.parametrize("odd", ["%00", "9" * 30, "0"])
def test_no_odd_value_in_an_address_fails_a_route(api, odd):
    play("Ann-Bo 1-0")
    query = "&".join(f"{name}={odd}" for name in ("search", "number"))
    for method, url in operations():
        for address in (url.replace("/1", f"/{odd}"), f"{url}?{query}", f"{url}?player={odd}&event={odd}"):
            assert api.client.generic(method, address, "{}").status_code < 500, address


@pytest.mark.parametrize("key", ["", "once"])
def test_a_write_whose_answer_is_refused_is_not_kept(api, monkeypatch, key):
    def busy(*arguments):
        raise Refusal(Reason("book.busy"))

    monkeypatch.setattr("rankbook.web.api.players._shown", busy)
    assert api.send("post", "/players", {"name": "Ann Example"}, key).status_code == 503
    assert not PlayerRow.objects.exists()
    assert api.send("delete", "/players", key=key).status_code == 405
