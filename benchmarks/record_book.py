"""The record book against its targets, on SQLite in a temporary folder (or on an empty DATABASE_URL).

python benchmarks/record_book.py [--games 1000000] [--players 10000]

Each figure is given as elapsed time and as this process's CPU time, which other work on the machine does not raise.
"""

import argparse
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from timing import report, slow_end, timed

from rankbook.club.opening import open_book
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.web.settings import web_settings

CORRECTED_AMONG = 50_000
FIRST_DAY = date(2015, 1, 1)
DAYS = 3000


def sheet(games: int, players: int, chance: random.Random) -> Iterator[str]:
    yield "date,white,black,result\n"
    for number in range(games):
        white, black = chance.sample(range(players), 2)
        day = FIRST_DAY + timedelta(number * DAYS // games)
        yield f"{day},Player {white},Player {black},{chance.choice(('1-0', '0-1'))}\n"


def measure(count: int, players: int) -> list[bool]:
    from django.test import Client

    from rankbook.club.accounts.people import add_user
    from rankbook.club.book import games, ratings
    from rankbook.club.book.cache import replay_worker
    from rankbook.club.book.importing.applying import apply_import
    from rankbook.club.book.models import GameRow, PlayerRow, RatingList
    from rankbook.club.book.operation import COMMAND_LINE

    chance, elo = random.Random(1), RatingList.objects.get()
    source = Source.of("".join(sheet(count, players, chance)), "games.csv")
    importing = timed(lambda: apply_import(COMMAND_LINE, read_sources([source]), [source.name]))
    met = [report(f"Import {count:,} games, ratings and reasons included", importing, 60)]
    ids = list(PlayerRow.objects.values_list("id", flat=True))
    replay_worker.start()

    def record() -> None:
        white, black = (f"Player {number}" for number in chance.sample(range(players), 2))
        games.record_game(COMMAND_LINE, white, black, "1-0")

    browser = Client()
    browser.force_login(add_user(name="Owner", username="owner", password="", role="owner"))

    def open_page(url: str) -> None:
        if (status := browser.get(url).status_code) != 200:
            sys.exit(f"{url} answered {status}")

    for what, work in {
        "Record a result": record,
        "Read a page of the list": lambda: ratings.list_page(elo, offset=chance.randrange(players)),
        "Read a player's changes and graph": lambda: ratings.player_rating(elo, chance.choice(ids)),
        "Open the list, as HTML": lambda: open_page(f"/lists/elo/?page={1 + chance.randrange(players) // 50}"),
        "Open a player's page, as HTML": lambda: open_page(f"/players/{chance.choice(ids)}/"),
    }.items():
        met.append(report(f"{what} (95th percentile)", slow_end([timed(work) for _ in range(200)]), 0.1))

    def correct() -> None:
        games.correct_game(COMMAND_LINE, oldest.id, result="*")
        while replay_worker.is_updating(elo.id):
            time.sleep(0.05)

    back = min(count, CORRECTED_AMONG)
    oldest = GameRow.objects.get(id=count - back + 1)
    met.append(report(f"Correct the game {back:,} back, until the list shows it", timed(correct), 2))
    meanwhile = []
    games.correct_game(COMMAND_LINE, oldest.id, result="1/2-1/2")
    while replay_worker.is_updating(elo.id) or len(meanwhile) < 2:
        meanwhile.append(timed(record, time.thread_time))
        time.sleep(0.1)
    replay_worker.stop()
    met.append(report(f"The slowest of {len(meanwhile)} results recorded during another", max(meanwhile), 1))
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        open_book(Path(folder), create=True, more_settings=web_settings)
        met = measure(arguments.games, arguments.players)
        print(f"The folder holds {sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6:.0f} MB.")
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
