"""A long ladder against its targets, over loopback: on SQLite in a temporary folder, or on an empty DATABASE_URL.

python benchmarks/ladders.py [--players 10000] [--log 100000]

Every player is rated, and the ladder's log has so many lines before the timing starts. Each figure is given as
elapsed time and as CPU time, which other work on the machine does not raise.
"""

import argparse
import json
import random
import socket
import sys
import tempfile
import threading
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from timing import report, slow_end

from rankbook.club.opening import open_book
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.web.settings import web_settings

REQUESTS = 100
TARGET = 0.06
LADDER = "/api/v1/ladders/19x19"


def fill(players: int, log: int) -> tuple[list[int], dict[str, str]]:
    """Returns the ladder from the top, and the headers of a token and of a signed-in player."""
    from django.conf import settings
    from django.test import Client

    from rankbook.club.accounts.people import add_user
    from rankbook.club.accounts.tokens import SCOPES, create_token
    from rankbook.club.book.importing.applying import apply_import
    from rankbook.club.book.models import PlayerRow
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.ladders import managing, upkeep
    from rankbook.club.ladders.turns import turn
    from rankbook.model.ladder import Verb

    chance = random.Random(1)
    ladder = managing.create_ladder(COMMAND_LINE, "19×19", managing.preset_for("ogs-ladder", "go"), "go")
    pairs = ((n % players, (n + 1 + n // players) % players) for n in range(3 * players))
    games = "".join(f"2025-01-01,P{white},P{black},{chance.choice(('1-0', '0-1'))}\n" for white, black in pairs)
    apply_import(COMMAND_LINE, read_sources([Source.of(f"date,white,black,result\n{games}", "games.csv")]), ["games"])
    ids = list(PlayerRow.objects.values_list("id", flat=True))
    with turn(COMMAND_LINE, ladder.id) as (_, stored):
        stored.fetch(ids)
        for line in range(max(log, players)):
            stored.add(stored.action(Verb.JOIN if line < players else Verb.SEEN, ids[line % players]))
    upkeep.tend_ladders()
    browser = Client()
    browser.force_login(
        add_user(name="Player", username="player", password="", role="player", player=ids[players // 2])
    )
    cookie = browser.cookies[settings.SESSION_COOKIE_NAME]
    return ids, {
        "Authorization": f"Bearer {create_token('Benchmark', SCOPES)}",
        "Cookie": f"{cookie.key}={cookie.value}",
    }


def measure(port: int, ids: list[int], headers: dict[str, str]) -> bool:
    server, times, chance = HTTPConnection("127.0.0.1", port), dict[str, list[tuple[float, float]]](), random.Random(2)

    def call(what: str, path: str, body: dict[str, int] | None = None) -> Any:
        began, used = time.perf_counter(), time.process_time()
        server.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        reply = server.getresponse()
        content = reply.read()
        times.setdefault(what, []).append((time.perf_counter() - began, time.process_time() - used))
        if reply.status >= 300:
            sys.exit(f"{path} answered {reply.status}: {content[:300]!r}")
        return json.loads(content) if path.startswith("/api") else content

    for position in chance.sample(range(10, len(ids), 10), min(REQUESTS, len(ids) // 10 - 1)):
        player, opponent = ids[position], ids[position - 5]
        call("Open the ladder as a player, in HTML", f"/ladders/19x19/?page={1 + position // 50}")
        call("Read 100 lines with their refusals", f"{LADDER}?challenger={player}&offset={position}")
        game = call("Take a challenge", f"{LADDER}/challenges", {"challenger": player, "defender": opponent})
        call("Take a result, and rate it", f"{LADDER}/challenges/{game['id']}/result", {"winner": player})
    met = [report(f"{what} (95th percentile)", slow_end(each), TARGET) for what, each in times.items()]
    return all(met)


def serve() -> int:
    """In this process, so that its CPU time counts, with its background work. Returns the port."""
    from rankbook.cli.serving import waitress

    listening = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=waitress(listening), daemon=True).start()
    return int(listening.getsockname()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--log", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        open_book(Path(folder), create=True, more_settings=web_settings)
        ids, headers = fill(arguments.players, arguments.log)
        met = measure(serve(), ids, headers)
    sys.exit(0 if met else f"The target of {TARGET * 1000:.0f} ms was missed.")


if __name__ == "__main__":
    main()
