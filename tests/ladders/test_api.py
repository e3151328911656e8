from collections import Counter
from random import Random

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from rankbook.club.accounts.tokens import SCOPES, create_token
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.players import add_player
from rankbook.club.ladders import managing
from tests.club.book import TEACHER, id_of, play
from tests.ladders.club import ANYBODY, new_ladder
from tests.web.test_api import holder


@pytest.fixture
def call(clock, settings):
    settings.RATE_LIMIT = 10**6
    client = Client(headers={"Authorization": f"Bearer {create_token('Server', SCOPES)}"})

    def call(method, path, **body):
        path = path if path.startswith("/") else f"/ladders/club/{path}".rstrip("/").replace("/?", "?")
        options = {"data": body, "content_type": "application/json"} if body else {}
        return getattr(client, method)(f"/api/v1{path}", **options)

    return call


def test_from_a_challenge_to_a_changed_ladder(call):
    new_ladder("Ann Bo Cy", "ogs-ladder", **ANYBODY)
    ann, cy = id_of("Ann"), id_of("Cy")
    game = call("post", "challenges", challenger=cy, defender=ann).json()
    assert {game["white"]["name"], game["black"]["name"]} == {"Ann", "Cy"}
    assert (game["state"], game["terms"]["size"], game["terms"]["gamepoints"]) == ("open", 19, False)
    path = f"challenges/{game['id']}"
    said = [(cy, cy), (ann, None), (ann, cy)]
    states = [call("post", f"{path}/reports", player=who, winner=won).json()["state"] for who, won in said]
    assert states == ["reported", "disputed", "ended"]
    page = call("get", f"?challenger={ann}&limit=2").json()
    assert ([line["player"]["name"] for line in page["members"]], page["total"]) == (["Cy", "Ann"], 3)
    assert page["members"][0]["refusal"]["until"] == "2025-04-08T09:00:00Z"
    assert [each["position"] for each in call("get", f"members/{ann}").json()["positions"]] == [1, 2]
    assert call("get", "history?limit=1").json()["history"][0]["detail"] == "Cy beat Ann, and climbed from 3 to 1."
    assert [call("get", f"challenges?ended={ended}").json()["total"] for ended in ("true", "false")] == [1, 0]


def test_a_refusal_has_the_engines_code_and_reason(call):
    new_ladder("Ann Bo")
    game = call("post", "challenges", challenger=id_of("Bo"), defender=id_of("Ann")).json()["id"]
    assert call("post", f"challenges/{game}/result", outcome="win").json()["code"] == "wrong-winner"
    call("post", f"challenges/{game}/result", winner=id_of("Ann"), moves=120)
    reply = call("post", "challenges", challenger=id_of("Bo"), defender=id_of("Ann"))
    assert (reply.status_code, reply["Content-Type"]) == (422, "application/problem+json")
    assert [reply.json()[key] for key in ("code", "reason", "until")] == [
        "too-soon", "ladder.too_soon", "2025-04-07T09:00:00Z",
    ]  # fmt: skip
    assert call("post", "challenges", challenger=id_of("Bo"), defender=987).status_code == 404
    assert call("get", "/ladders/none").status_code == 404


@pytest.mark.parametrize(("sport", "first"), [("go", "black"), ("chess", "white")])
def test_on_a_club_ladder_the_challenger_moves_first(call, sport, first):
    call("post", "/ladders", name="Club", rules="club-ladder", sport=sport)
    ann, bo = (call("post", "members", player=add_player(TEACHER, name).id).json()["player"] for name in ("Ann", "Bo"))
    assert call("post", "challenges", challenger=bo["id"], defender=ann["id"]).json()[first] == bo


def test_a_game_costs_gamepoints_once_a_player_withdraws(call):
    assert call("post", "/ladders", name="Club", rules="club-ladder", size=9).json()["terms"]["size"] == 9
    ann, bo = (add_player(TEACHER, name).id for name in ("Ann", "Bo"))
    assert [call("post", "members", player=id).json()["position"] for id in (ann, bo)] == [1, 2]
    game = call("post", "challenges", challenger=bo, defender=ann).json()["id"]
    assert call("delete", f"members/{ann}").status_code == 204
    found = call("get", f"challenges/{game}").json()
    assert (found["standard"], found["terms"]["gamepoints"], found["deadline"]) == (True, True, None)


@pytest.mark.parametrize(
    ("preset", "values", "expected"),
    [
        ("ogs-ladder", {"reach__places": 2, "reach__percent": 10, "reach__rating_offset": 0}, "removed"),
        ("club-ladder", {"results__win": "swap", "results__deadline_days": 3, "leaving__absent_days": 20}, "forfeited"),
    ],
)
def test_a_seeded_season_ends_as_rankbook_ladder_says(call, clock, cli, preset, values, expected):
    ladder, chance, codes = new_ladder(preset=preset, **values), Random(8), Counter()
    names = [*(f"Player {letter}" for letter in "ABCDEFGHIJKL"), "=Sum, Odd", "Player A"]
    ids = [add_player(TEACHER, name, number=f"N{n}").id for n, name in enumerate(names)]
    for n in range(len(ids) + 8):
        white, black = n % len(ids), (n + 1) % len(ids)
        sides = {"white": names[white], "white_id": f"N{white}", "black": names[black], "black_id": f"N{black}"}
        call("post", "/games", result=chance.choice(["1-0", "0-1"]), **sides)
    for _ in range(400):
        clock.wait(minutes=chance.choice([0, 0, 1, 300, 900]))
        one, other = chance.sample(ids, 2)
        match chance.choices(
            ["join", "challenge", "result", "seen", "holiday", "withdraw", "pay"], [8, 18, 7, 2, 1, 1, 1]
        )[0]:
            case "join":
                reply = call("post", "members", player=one)
            case "challenge":
                reply = call("post", "challenges", challenger=one, defender=other)
            case "result" if unfinished := call("get", "challenges?ended=false").json()["challenges"]:
                game = chance.choice(unfinished)
                pair, path = [game["white"]["id"], game["black"]["id"]], f"challenges/{game['id']}"
                outcome = chance.choice(["win", "win", "win", "draw", "forfeit", "cancelled", "report", "report"])
                winner = chance.choice(pair) if outcome in ("win", "forfeit", "report") else None
                if outcome == "report":
                    reply = call("post", f"{path}/reports", player=chance.choice(pair), winner=winner)
                else:
                    reply = call("post", f"{path}/result", outcome=outcome, winner=winner)
            case "holiday":
                reply = call("put", f"/players/{one}/holiday", on_holiday=chance.random() < 0.4)
            case "withdraw":
                reply = call("delete", f"members/{one}")
            case "pay":
                managing.mark_subscriber(TEACHER, one, chance.random() < 0.5)
                continue
            case _:
                reply = call("post", "/presence", players=[one, other])
        assert reply.status_code in (200, 201, 204, 422), reply.text
        codes[reply.json()["code"] if reply.status_code == 422 else "done"] += 1

    log, rules = cli.file("log.csv", call("get", "log").content), cli.file("rules.toml", ladder.rules)
    replayed = cli.json("ladder", log, "--rules", rules, "--as-of", f"{clock.now:%Y-%m-%d %H:%M:%S}")
    logged = {row.id: row.name + (f" #{row.id}" if row.name == "Player A" else "") for row in PlayerRow.objects.all()}
    lines = [(it["position"], logged[it["player"]["id"]], it["reach"]) for it in call("get", "").json()["members"]]
    assert [tuple(line.values()) for line in replayed["ladder"]] == lines and len(lines) > 5
    unfinished = [game for game in call("get", "challenges?ended=false").json()["challenges"] if not game["standard"]]
    sides = [{side: logged[game[side]["id"]] for side in ("challenger", "defender")} for game in unfinished[::-1]]
    assert (replayed["open"], replayed["refused"]) == (sides, [])
    assert replayed[expected] and {"not-above", "out-of-reach", "already-on-ladder"} < codes.keys()


def test_a_write_whose_answer_fails_leaves_nothing_behind(clock, monkeypatch):
    ladder, server = new_ladder("Ann Bo"), holder()
    server.raise_request_exception = False
    monkeypatch.setattr("rankbook.web.api.ladders.challenge_json", lambda _: 1 / 0)
    asked = {"challenger": id_of("Bo"), "defender": id_of("Ann")}
    assert server.post("/api/v1/ladders/club/challenges", asked, content_type="application/json").status_code == 500
    assert not ladder.challenges.exists()


def test_a_long_ladder_takes_few_queries_and_scans_ratings_only_before_refusing(clock, monkeypatch):
    monkeypatch.setattr("rankbook.club.ladders.challenges.LONG_LADDER", 2)
    rules = {"reach__places": 1, "reach__percent": 0, "reach__rating_offset": 0}
    new_ladder("Ann Bo Cy Di", "ogs-ladder", **rules, **ANYBODY)
    play("Ann-Di 0-1, Bo-Cy 1-0")
    server, url = holder(), "/api/v1/ladders/club/challenges"

    def post(path, **body):
        with CaptureQueriesContext(connection) as captured:
            answer = server.post(url + path, body, content_type="application/json").json()
        sql = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
        return answer, len(sql), any('"cache_ladder_member" INNER JOIN' in each for each in sql)

    refused, _, scanned = post("", challenger=id_of("Cy"), defender=id_of("Ann"))
    assert (refused["code"], scanned) == ("out-of-reach", True)
    game, asking, scanned = post("", challenger=id_of("Di"), defender=id_of("Ann"))
    ended, rating, _ = post(f"/{game['id']}/result", winner=id_of("Di"))
    assert (ended["state"], scanned) == ("ended", False)
    assert asking <= 24 and rating <= 62, (asking, rating)
