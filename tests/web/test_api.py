import json

import pytest
from django.test import Client

from rankbook.club.accounts.models import Token
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.tokens import SCOPES, create_token, revoke_token
from rankbook.club.book.models import GameRow, PlayerRow
from rankbook.web.api.urls import api
from tests.club.book import id_of, load, new_list, wall_chart
from tests.said import Said

pytestmark = pytest.mark.django_db
GAME = {"white": "Ann", "black": "Bo", "result": "1-0", "date": "2025-03-01"}
SEASON = "date,event,white,black,result,white_rank,black_rank\n" + "".join(
    f"2025-0{1 + n // 20}-{1 + n % 20:02},Month {n // 20},Pupil {'ABCDE'[n % 5]},Guest {'XYZ'[n % 3]},"
    f"{'1-0' if n % 7 < 4 else '0-1'},5k,5k\n"
    for n in range(45)
)


def holder(*scopes):
    return Client(headers={"Authorization": f"Bearer {create_token('Test', scopes or SCOPES)}"})


def post(client, game, **headers):
    return client.post("/api/v1/games", game, content_type="application/json", headers=headers)


def operations():
    """Every method and address of the API, with a sample for each part of its path."""
    for path, methods in api.get_openapi_schema()["paths"].items():
        url = "/".join("1" if part.startswith("{") else part for part in path.split("/"))
        yield from ((method.upper(), url) for method in methods)


def problem(reply):
    assert reply["Content-Type"] == "application/problem+json" and reply.json()["status"] == reply.status_code
    return reply.status_code, reply.json()["detail"]


def test_no_operation_answers_without_a_live_token(owner):
    revoked = holder()
    revoke_token(Token.objects.get())
    for client in (Client(), owner, revoked, Client(headers={"Authorization": "Bearer rankbook_guess"})):
        for method, url in operations():
            reply = client.generic(method, url)
            assert (problem(reply)[0], reply["WWW-Authenticate"]) == (401, "Bearer"), url


def test_a_token_does_only_what_its_scopes_allow():
    assert problem(post(holder(Right.READ), GAME)) == (403, Said("api.no_scope", scope="record"))
    assert problem(holder(Right.RECORD).get("/api/v1/lists/elo"))[0] == 403
    assert post(holder(Right.RECORD), GAME).status_code == 201


def test_a_repeat_under_one_key_records_nothing_more_and_gets_the_same_answer():
    client, key = holder(), {"Idempotency-Key": "first"}
    first, again = post(client, GAME, **key), post(client, GAME, **key)
    assert (again.status_code, again.json()) == (201, first.json())
    assert problem(post(client, GAME | {"result": "0-1"}, **key))[0] == 422
    post(client, GAME)
    assert wall_chart() == "Ann-Bo 1-0, Ann-Bo 1-0"


def test_cells_mean_what_they_do_in_a_sheet():
    cells = {"result": "B+R", "date": "2025-03-01 14:30", "round": "3", "komi": 6.5, "size": "13x13", "handicap": ""}
    post(holder(), GAME | cells | {"white": 'Lin, "Ann"', "white_rank": "15 kyu", "black_id": 42, "event": "Spring"})
    game = GameRow.objects.get()
    assert (game.result, str(game.time), game.round, game.komi, game.size) == ("0-1", "14:30:00", 3, 6.5, 13)
    assert (game.white.name, str(game.white_rank), game.black.number) == ('Lin, "Ann"', "15k", "42")
    assert (game.handicap, game.event.name) == (None, "Spring")


def test_a_bye_needs_no_opponent():
    assert post(holder(), {"white": "Ann", "result": "bye"}).json()["black"] is None


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"result": "perhaps"}, "perhaps"),
        ({"result": " "}, "result"),
        ({"black": " ann"}, "Ann"),
        ({"black": None}, "two players"),
        ({"date": "2025-02-30"}, "2025-02-30"),
        ({"komi": "lots"}, "lots"),
        ({"round": 10**30}, "round"),
        ({"hanicap": 2}, "hanicap"),
        ({"white": ["Ann"]}, "white"),
        ({"white": "A" * 5000}, "white"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause_and_leaves_nothing(wrong, said):
    status, detail = problem(post(holder(), GAME | wrong))
    assert status == 422 and said in detail and "game.csv" not in detail
    assert (GameRow.objects.count(), PlayerRow.objects.count()) == (0, 0)


def test_every_other_error_is_a_problem_too():
    client = holder()
    assert problem(post(client, "{not json"))[0] == 400
    assert problem(client.get("/api/v1/nothing"))[0] == 404
    assert problem(client.delete("/api/v1/lists/elo"))[0] == 405
    assert problem(client.get("/api/v1/lists/elo?limit=1001"))[0] == 422
    assert problem(client.get("/api/v1/lists/other")) == (404, Said("api.no_list", slug="other", known=("elo",)))


@pytest.mark.parametrize("path", ["players/987654", "games/987654", "events/987654", "ladders/none"])
def test_whatever_is_missing_has_one_reason(path):
    reply = holder().get(f"/api/v1/{path}")
    assert (problem(reply)[0], reply.json()["reason"]) == (404, "api.not_found")


@pytest.mark.parametrize("rules", ["elo", "igs", "sca", "glicko2"])
def test_a_list_is_what_rate_gives_for_the_same_games(cli, rules):
    if rules != "elo":
        new_list(rules)
    load(SEASON)
    rated = cli.json("rate", cli.file("games.csv", SEASON), "--rules", rules, "--as-of", "2999-01-01")["players"]
    client = holder(Right.READ)
    rated = [{"player": {"id": id_of(line["name"]), "name": line["name"], "number": None}, **line} for line in rated]
    assert json.dumps(client.get(f"/api/v1/lists/{rules}").json()["players"], sort_keys=True) == json.dumps(
        rated, sort_keys=True
    )
    page = client.get(f"/api/v1/lists/{rules}?limit=3&offset=6").json()
    assert (page["players"], page["total"]) == (rated[6:], 8)


def test_the_document_and_the_health_check_need_no_token():
    document = Client().get("/api/v1/openapi.json").json()
    recording = document["paths"]["/api/v1/games"]["post"]
    assert recording["parameters"][0]["name"] == "Idempotency-Key" and set(recording["responses"]) == {"201", "default"}
    assert Client().get("/healthz").text == "ok\n"
