"""The time and memory of printing. Exits 1 if a document takes 500 MB.

    python benchmarks/certificates.py [--many N] [--players N] [--only designs|many|event]

Very many certificates and the documents of a large event are each printed in a process of their own, whose peak
memory is told. Then come 300 certificates in each design, without and with QR codes.
"""

import argparse
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from rankbook.cli.output import write
from rankbook.documents.certificates import (
    Award,
    AwardKind,
    CertificateStyle,
    Design,
    certificates_in_pieces,
    certificates_pdf,
)
from rankbook.documents.event_sheets import name_cards_pdf, round_pdf
from rankbook.documents.fees import FeeRow, Item, SchoolFees, fee_list_pdf
from rankbook.documents.issuer import read_school
from rankbook.documents.wall_chart import wall_chart_pdf
from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import Game, Result
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.tournament.pairing import pair
from rankbook.tournament.standings import standings
from rankbook.tournament.standings.report import StandingsReport
from rankbook.tournament.tournament import Tournament

MOST_MEGABYTES = 500
ISSUER = read_school(Path(__file__).parents[1] / "examples" / "school.toml").issuer
DAY = date(2026, 4, 18)


def awards(count: int, label: str, qr: bool) -> list[Award]:
    """typst remembers what it has laid out, so each run gets names of its own."""
    return [
        Award(
            AwardKind.GO_RANK,
            f"Child {label} {number}",
            Rank.at(-1 - number % 25),
            "Spring Tournament",
            DAY,
            verify_url=f"https://example.org/verify/{label}{number:08}" if qr else "",
        )
        for number in range(count)
    ]


def certificates(count: int) -> int:
    """As `certify --pdf` writes them."""
    with TemporaryDirectory() as folder:
        write(certificates_in_pieces(awards(count, "many", qr=True), ISSUER), file := Path(folder, "all.pdf"))
        return file.stat().st_size


def certificates_on_a_page(count: int) -> int:
    """As the pages send them: the whole file is in memory."""
    return len(certificates_pdf(awards(count, "many", qr=True), ISSUER))


def event(players: int, rounds: int) -> Tournament:
    record, chance = Record(), random.Random(1)
    record.players.update({number: Player(f"Child {number}") for number in range(players)})
    entries = {number: Entry(rank=Rank.at(-1 - number % 25), club=f"School {number % 40}") for number in range(players)}
    record.events[0] = Event("Spring Tournament", Sport.GO, setup=Setup(System.SWISS, 9), entries=entries)
    games = []
    for round in range(1, rounds + 1):
        order = chance.sample(range(players), players)
        two = zip(order[::2], order[1::2], strict=False)
        games += [Game(white, black, Result.WHITE_WINS, DAY, event=0, round=round) for white, black in two]
    return Tournament.of(record).with_games(games)


def pairings_and_slips(players: int) -> int:
    return len(round_pdf(tournament := event(players, 0), pair(tournament)))


def name_cards(players: int) -> int:
    return len(name_cards_pdf(event(players, 0)))


def wall_chart(players: int) -> int:
    return len(wall_chart_pdf(StandingsReport(tournament := event(players, 9), standings(tournament))))


def fee_list(players: int) -> int:
    amounts = ("10.00", "0.00", "10.00")
    rows = [FeeRow(Item(f"Child {number}", "Entry fee", ""), amounts) for number in range(players)]
    return len(fee_list_pdf("Spring Tournament", [SchoolFees("", rows, amounts)], amounts, ISSUER, CertificateStyle()))


def measured(document, count: int) -> tuple[int, float, float]:
    import resource  # Windows lacks it, and tests import this module

    size = document(count)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return size, time.process_time(), peak / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--many", type=int, default=4000)
    parser.add_argument("--players", type=int, default=2000)
    parser.add_argument("--only", choices=["designs", "many", "event"])
    arguments = parser.parse_args()
    cases = {
        "many": [(it, arguments.many) for it in (certificates, certificates_on_a_page)],
        "event": [(it, arguments.players) for it in (pairings_and_slips, name_cards, wall_chart, fee_list)],
    }
    missed = False
    for document, count in (case for kind in cases if arguments.only in (None, kind) for case in cases[kind]):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            size, cpu, peak = process.submit(measured, document, count).result()
        missed |= peak >= MOST_MEGABYTES
        figures = f"{cpu:5.1f} s CPU, {size / 1e6:5.1f} MB, peak {peak:.0f} MB (target under {MOST_MEGABYTES})"
        print(f"{document.__name__:22} {count:6} {figures}", flush=True)
    for design in Design if arguments.only in (None, "designs") else ():
        for qr in (False, True):
            some, wall, cpu = awards(300, f"{design}{qr}", qr), time.perf_counter(), time.process_time()
            size = len(certificates_pdf(some, ISSUER, CertificateStyle(design=design)))
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{design:8} {'QR' if qr else '':2} {wall:.2f} s, {cpu:.2f} s CPU, {size / 1e6:.1f} MB")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
