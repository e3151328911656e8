"""Loads a made-up FIDE list from a zip, and searches it.

python benchmarks/federation_lists.py [--players 2000000]      (Linux and macOS)
"""

import argparse
import random
import resource
import sys
import tempfile
from datetime import date
from functools import partial
from itertools import accumulate, product
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from timing import report, slow_end, timed

from rankbook.club.federations.loading import opened_list
from rankbook.club.federations.store import store, stored_list
from rankbook.formats.federation_lists import Federation, ListReader

HEADER = (
    f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit OTit           FOA SRtng SGm SK RRtng RGm Rk BRtng BGm BK B-day Flag"
)
SYLLABLES = [first + second for first, second in product("mksbrtlvdgnphjzcfw", ("a", "ar", "e", "i", "o", "un"))]
COUNTRIES = ["IND", "RUS", "FRA", "ESP", "GER", "NED", "CAN", "ISL"]


def write_list(path: Path, players: int, chance: random.Random) -> list[str]:
    """A few names are very common and most are rare, as in the real list. Gives some of them."""
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))).title() for _ in range(players // 4)]
    weights, sample = list(accumulate(1 / (n + 10) for n in range(len(words)))), []
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive, archive.open("players.txt", "w") as file:
        file.write(f"{HEADER}\r\n".encode())
        for start in range(0, players, 10_000):
            drawn = chance.choices(words, cum_weights=weights, k=20_000)
            names = [f"{family}, {given}" for family, given in zip(drawn[::2], drawn[1::2], strict=True)]
            sample += names[:2]
            lines = (
                f"{n * 7919 % 99_999_989:<15}{name:61}{COUNTRIES[n % 57 % 8]} M{'':32}"
                f"{1400 + n % 999}  4   40 1650  0   40{'':14}{1950 + n % 70}      \r\n"
                for n, name in enumerate(names, start + 1)
            )
            file.write("".join(lines).encode())
    return sample


def load(path: Path) -> None:
    with opened_list(path, path.name) as (source, _):
        store(ListReader(source), date(2026, 11, 1), path.parent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=2_000_000)
    players = parser.parse_args().players
    with tempfile.TemporaryDirectory() as folder:
        names = write_list(path := Path(folder, "players_list.zip"), players, random.Random(1))
        met = [report(f"Load {players:,} players", timed(partial(load, path)), 60)]
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        stored = stored_list(Federation.FIDE, Path(folder))
        assert stored
        print(f"{stored.players:,} stored in {stored.path.stat().st_size >> 20} MB; peak memory {megabytes} MB of 300")
        typed = {
            "three letters": [name[:3] for name in names],
            "four letters": [name[:4] for name in names],
            "a family name and an initial": [name[: name.index(",") + 3] for name in names],
            "a whole name": names,
        }
        for what, texts in typed.items():
            times = [timed(partial(stored.search, text, "ISL")) for text in texts]
            met.append(report(f"Search for {what}, 95th percentile", slow_end(times), 0.05))
    sys.exit(not (all(met) and megabytes < 300))


if __name__ == "__main__":
    main()
