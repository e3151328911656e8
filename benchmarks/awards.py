"""What an event's certificates cost in a school's book, and in one ten times the size. The target is 1.5 times.

python benchmarks/awards.py [--events 30] [--never-issued]

Each event has 32 children and five rounds. A child stays for eight events, so the larger book has ten times the
events, games, children and certificates. With --never-issued the earlier events were imported and left at that.
Each figure is the median CPU time of five fresh events, and each book is built in a process of its own.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path

from timing import timed

from rankbook.club.opening import open_book
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.web.settings import web_settings

CHILDREN, ROUNDS, NEWCOMERS, TRIES, TARGET = 32, 5, 4, 5, 1.5
LAST_DAY = date(2025, 1, 1)


def children_at(event: int) -> list[str]:
    return [f"Child {number}" for number in range(event * NEWCOMERS, event * NEWCOMERS + CHILDREN)]


def rows(event: int, day: date, chance: random.Random) -> Iterator[str]:
    children = children_at(event)
    for round in range(1, ROUNDS + 1):
        chance.shuffle(children)
        for white, black in zip(children[::2], children[1::2], strict=True):
            yield f"{day},Cup {event},{round},{white},{black},{chance.choice(('1-0', '0-1'))}\n"


def measure(events: int, issued: bool) -> dict[str, float]:
    from django.test import Client

    from rankbook.club.accounts.people import add_user
    from rankbook.club.awards.issuing import issue_event
    from rankbook.club.awards.pending import pending
    from rankbook.club.book.games import correct_game
    from rankbook.club.book.importing.applying import apply_import
    from rankbook.club.book.importing.plan import Choices
    from rankbook.club.book.lists import adopt_rulebook
    from rankbook.club.book.models import EventRow, PlayerRow
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.events import closing, drafts, entries, rounds
    from rankbook.club.events.planning import plan_event
    from rankbook.club.events.state import state_of
    from rankbook.model.events import Setup, System
    from rankbook.rulebooks import load_rulebook

    chance, actor = random.Random(1), COMMAND_LINE
    adopt_rulebook(actor, None, load_rulebook("cga"))
    games = "".join(row for n in range(events) for row in rows(n, LAST_DAY - timedelta(7 * (events - n)), chance))
    roster = "name,rank\n" + "".join(f"Child {n},25k\n" for n in range((events + TRIES + 1) * NEWCOMERS + CHILDREN))
    record = read_sources(
        [Source.of("date,event,round,white,black,result\n" + games, "games.csv")], Source.of(roster, "children.csv")
    )
    apply_import(actor, record, ["games.csv"], Choices(sport="go"))
    for earlier in EventRow.objects.order_by("first_day") if issued else ():
        issue_event(actor, earlier.id)
    browser, times = Client(), defaultdict(list)
    browser.force_login(add_user(name="Owner", username="owner", password="", role="owner"))

    def clock(what: str, work: Callable[..., object], *arguments: object) -> None:
        times[what].append(timed(lambda: work(*arguments))[1])

    def page(path: str) -> None:
        assert browser.get(path, headers={"Host": "localhost"}).status_code == 200

    clock("first", pending)
    for number in range(events, events + TRIES + 1):
        day, setup = LAST_DAY + timedelta(number - events), Setup(System.GROUPS, ROUNDS)
        event = plan_event(actor, f"Cup {number}", sport="go", setup=setup, start=day, end=day).pk
        entrants = PlayerRow.objects.filter(name__in=children_at(number)).values_list("id", flat=True)
        clock("Entering 32 children", entries.add_entries, actor, event, dict.fromkeys(entrants))
        clock("The entries page", page, f"/events/{event}/entries/")
        for round in range(1, ROUNDS + 1):
            drafts.make_draft(actor, event, round, "")
            draft = state_of(event).draft
            assert draft
            rounds.release(actor, event, round, draft.version)
            for game in state_of(event).tournament.missing_results():
                correct_game(actor, game.id or 0, result=chance.choice(("1-0", "0-1")))
        clock("Closing", closing.close, actor, event)
        clock("Issuing", issue_event, actor, event)
        clock("The Certificates page, just after issuing", page, "/certificates/")
        clock("The Certificates page, again", page, "/certificates/")
        clock("The event's Certificates tab", page, f"/events/{event}/certificates/")
    return {what: statistics.median(each[1:] or each) for what, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=30)
    parser.add_argument("--never-issued", action="store_true")
    parser.add_argument("--one", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.one:
        with tempfile.TemporaryDirectory() as folder:
            open_book(Path(folder), create=True, more_settings=web_settings)
            print(json.dumps(measure(asked.events, not asked.never_issued)))
        return
    command = [sys.executable, __file__, "--one", *["--never-issued"] * asked.never_issued, "--events"]
    small, large = (json.loads(subprocess.check_output([*command, str(asked.events * n)])) for n in (1, 10))
    first = small.pop("first"), large.pop("first")
    print(f"{'CPU seconds':<46}{asked.events:>8}{asked.events * 10:>8} events")
    for what in small:
        print(f"{what:<46}{small[what]:8.3f}{large[what]:8.3f}{large[what] / small[what]:8.2f} times")
    print(f"{'Judging every event, once after an import':<46}{first[0]:8.3f}{first[1]:8.3f}")
    sys.exit(any(large[what] > TARGET * small[what] for what in small))


if __name__ == "__main__":
    main()
