"""Publishing for a school of 3,000 children in 2,000 households, with every page on, into a folder.

python benchmarks/publishing.py [BOOK]

BOOK is a folder that big_book.py has made. It is copied and not changed. Without it, one is made first. Each step runs
in a new process, so nothing is remembered from the last, and includes loading the templates and fonts.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import big_book
from timing import report, timed

from rankbook.club.opening import open_book
from rankbook.web.settings import web_settings


def slips(site: Path) -> bool:
    """For families that have no link yet."""
    from django.test import Client
    from django.urls import reverse

    from rankbook.club.accounts.models import User
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.publishing.models import FamilyLink
    from rankbook.club.publishing.site import edit_site

    switches = dict.fromkeys(("families", "under_way", "ladders", "seasons"), True)
    edit_site(COMMAND_LINE, address="https://example.org/go/", **switches)
    FamilyLink.objects.all().delete()
    (owner := Client()).force_login(User.objects.get())
    owner.get("/")
    times = timed(lambda: owner.post(reverse("family:slips"), follow=True))
    return report(f"Links and slips for {FamilyLink.objects.count():,} households", times, 5)


def first(site: Path) -> bool:
    return publishing("The first publish", site, 30)


def one_more_event(site: Path) -> bool:
    from rankbook.club.book.games import correct_game
    from rankbook.club.book.models import EventRow
    from rankbook.club.book.operation import COMMAND_LINE, operation
    from rankbook.club.events import closing, rounds
    from rankbook.club.events.state import state_of

    event, chance = EventRow.objects.get(paired_here=True).id, Random(1)
    for round in range(state_of(event).released, big_book.ROUNDS + 1):
        if round > state_of(event).released:
            rounds.pair_and_release(COMMAND_LINE, event, round)
        with operation(COMMAND_LINE):
            for game in state_of(event).tournament.missing_results():
                correct_game(COMMAND_LINE, game.id or 0, result=chance.choice(("1-0", "0-1")))
    closing.finish(COMMAND_LINE, event)
    return True


def after_the_event(site: Path) -> bool:
    return publishing("After one more event", site, 5)


def unchanged(site: Path) -> bool:
    return publishing("With nothing changed", site, 5)


def publishing(what: str, site: Path, target: float) -> bool:
    """The certificates' PDFs follow once every page is up, so that moment is reported too."""
    from rankbook.club.publishing.mirror import Progress
    from rankbook.web.website.files import publish

    began = time.perf_counter(), time.process_time()

    def tell(progress: Progress) -> None:
        if progress.stage == "certificates" and not progress.done:
            times = time.perf_counter() - began[0], time.process_time() - began[1]
            report(f"{what}, before its {progress.total:,} PDFs", times, target)

    done = []
    times = timed(lambda: done.append(publish(site, tell)))
    return report(f"{what}: {done[0].sent:,} files", times, target)


STEPS = {step.__name__: step for step in (slips, first, one_more_event, after_the_event, unchanged)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, nargs="?")
    parser.add_argument("--step", choices=STEPS, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.step:
        open_book(asked.book, more_settings=web_settings)
        sys.exit(not STEPS[asked.step](asked.book.with_name(f"{asked.book.name}-site")))
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder) / "book"
        if asked.book:
            shutil.copytree(asked.book, book)
        else:
            subprocess.run([sys.executable, big_book.__file__, book], check=True)
        missed = [subprocess.run([sys.executable, __file__, book, "--step", step]).returncode for step in STEPS]
    sys.exit(any(missed))


if __name__ == "__main__":
    main()
