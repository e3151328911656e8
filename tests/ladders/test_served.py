"""On a real server, with its threads and its background work."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tests.web.serving import Served, rankbook


def test_twenty_challenges_for_one_free_place_admit_one_and_a_backup_keeps_it(tmp_path):
    book, copy = ("--data", tmp_path / "club"), ("--data", tmp_path / "copy")
    token = rankbook("token", "Server", *book).stdout.split()[-1]

    def call(server, path, **body):
        data = json.dumps(body).encode() if body else None
        try:
            with urlopen(Request(f"{server.url}/api/v1{path}", data, {"Authorization": f"Bearer {token}"})) as reply:
                return json.load(reply)
        except HTTPError as error:
            with error:
                return json.load(error)

    with Served("serve", *book) as one, Served("serve", *book) as other:
        ladder = f"/ladders/{call(one, '/ladders', name='Nines', size=9)['slug']}"
        ids = [call(one, "/players", name=f"Player {n}", rating=1500, deviation=100, games=5)["id"] for n in range(31)]
        for id in ids:
            call(one, f"{ladder}/members", player=id)
        defender, start = ids[5], Barrier(20)
        for id in ids[6:9]:
            call(one, f"{ladder}/challenges", challenger=id, defender=defender)

        def challenge(id):
            start.wait()
            return call(one if id % 2 else other, f"{ladder}/challenges", challenger=id, defender=defender)

        with ThreadPoolExecutor(20) as pool:
            answers = list(pool.map(challenge, ids[11:]))
        assert Counter(answer.get("code") or answer["state"] for answer in answers) == {"open": 1, "incoming-full": 19}
        game = next(answer for answer in answers if "state" in answer)
        call(other, f"{ladder}/challenges/{game['id']}/result", winner=game["challenger"]["id"])
        before = call(one, ladder)
        assert before["ladder"][5]["id"] == game["challenger"]["id"]

    assert rankbook("backup", tmp_path / "club.backup", *book).returncode == 0
    assert rankbook("restore", tmp_path / "club.backup", *copy).returncode == 0
    assert rankbook("verify", *copy).returncode == 0
    with Served("serve", *copy) as restored:
        assert call(restored, ladder) == before
