"""The frozen book of 0.1.0 has an event in the middle of its second round. It must carry on."""

import json
import lzma
import re
import sqlite3
import urllib.request
from contextlib import closing

from tests.promises.kept import BOOK, OWNER, RELEASES
from tests.promises.test_stored import expected
from tests.web.serving import Served, submit, visitor

RELEASE = RELEASES / "0.1.0"
HERON_CUP, OPEN_TABLES, A_FIRST_RESULT = 19, (1767, 1768, 1769), 1770


def opened(tmp_path, *changes):
    """The book as 0.1.0 left it, after these changes, and the keys of its event's links."""
    path = tmp_path / BOOK.removesuffix(".xz")
    path.write_bytes(lzma.decompress((RELEASE / BOOK).read_bytes()))
    with closing(sqlite3.connect(path)) as book, book:
        for change in changes:
            book.execute(change)
        return book.execute("SELECT hall_key, volunteer_key, sign_up_key FROM day_day").fetchone()


def api(served, path, body=None):
    headers = {"Authorization": f"Bearer {expected(RELEASE)['token']}", "Content-Type": "application/json"}
    asking = urllib.request.Request(f"{served.url}/api/v1/{path}", body and json.dumps(body).encode(), headers)
    return json.load(visitor().open(asking))


def rows(tmp_path, query):
    with closing(sqlite3.connect(tmp_path / BOOK.removesuffix(".xz"))) as book:
        return book.execute(query).fetchall()


def test_an_event_in_mid_round_carries_on_with_its_links(tmp_path):
    hall, volunteer, sign_up = opened(
        tmp_path,
        "UPDATE book_gamerow SET time = '15:30:00.456000' WHERE id = 1754",
        f"UPDATE book_eventrow SET last_day = '2062-01-01' WHERE id = {HERON_CUP}",
    )
    with Served("serve", "--data", tmp_path) as served:
        assert api(served, "games/1754")["time"] == "15:30:00"
        for path in (f"hall/{hall}/", f"hall/{hall}/wall/", f"hall/{hall}/38/", f"hall/sign-up/{sign_up}/"):
            assert "Heron Cup" in visitor().open(f"{served.url}/{path}").read().decode()
        phone = visitor()
        for game in OPEN_TABLES[:2]:
            submit(f"{served.url}/hall/results/{volunteer}/", {"game": game, "seen": "*", "result": "1-0"}, phone)
        last = api(served, f"games/{OPEN_TABLES[2]}")
        two = {side: last[side]["name"] for side in ("white", "black")}
        assert api(served, "games", two | {"event": "Heron Cup", "result": "0-1"})["id"] == last["id"]
        teacher = visitor()
        submit(f"{served.url}/account/sign-in/", OWNER, teacher)
        board = teacher.open(f"{served.url}/day/{HERON_CUP}/rounds/2/").read().decode()
        assert len(re.findall(r'class="day-table done"', board)) == 12
        assert len(api(served, f"events/{HERON_CUP}/rounds", {"round": 3})["games"]) == 12
    reasons = "SELECT number, COUNT(reason) FROM day_round JOIN day_pairingrow ON round_id = day_round.id GROUP BY 1"
    assert rows(tmp_path, reasons) == [(1, 12), (2, 12), (3, 12)]
    assert rows(tmp_path, f"SELECT original FROM book_gamerow WHERE id = {A_FIRST_RESULT}") == [(None,)]
    assert rows(tmp_path, "SELECT COUNT(*) FROM book_eventrow WHERE last_day = '2062-01-01'") == [(0,)]
    assert rows(tmp_path, f"SELECT finished FROM book_eventrow WHERE id = {HERON_CUP}") == [(0,)]
    certified = "SELECT DISTINCT finished, closed FROM book_eventrow e JOIN awards_certificate ON event_id = e.id"
    assert rows(tmp_path, certified) == [(1, 0)]


def test_a_round_that_was_unpaired_gets_its_results_back(tmp_path):
    opened(
        tmp_path,
        f"UPDATE book_gamerow SET void = 1 WHERE event_id = {HERON_CUP} AND round = 2",
        "UPDATE day_round SET released = 0, seats = (SELECT json_group_array(json_set(value, '$.result', result))"
        " FROM json_each(seats) JOIN book_gamerow g ON g.id = json_extract(value, '$.game')) WHERE number = 2",
    )
    with Served("serve", "--data", tmp_path) as served:
        games = api(served, f"events/{HERON_CUP}/rounds", {"round": 2})["games"]
    assert len(games) == 12 and sum(game["result"] != "*" for game in games) == 9
