"""A made-up Go school after ten years, for the benchmarks that need one: `python benchmarks/big_book.py FOLDER`.

It has 3,000 children in classes and 2,000 households, each with a guardian and a family link. Each of its 300 events
has 80 children and five rounds, and a child stays for eight events. Every certificate is issued, but for the last
event's, and nine families in ten have paid. One more event is in its second round today. The owner is `owner`.
"""

import argparse
import math
import sys
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from random import Random

from rankbook.club.opening import open_book
from rankbook.model.events import Event, Setup, Sport, System
from rankbook.model.games import Game, Result
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.web.settings import web_settings

EVENTS, NEWCOMERS, AT_AN_EVENT, ROUNDS, CLASS, SCHOOLS = 300, 10, 80, 5, 25, 12
DAYS_APART = 12
SYLLABLES = ("ba", "de", "fi", "go", "hu", "ka", "le", "mi", "no", "pu", "ra", "se", "ti", "vo", "wu", "za")


def word(number: int) -> str:
    """Another for each number up to 4,096, and no two within a slip of the pen of each other."""
    digits = [number // 16**place % 16 for place in range(3)]
    return "".join(SYLLABLES[digit] for digit in (*digits, sum(digits) % 16)).title()


def children(count: int, today: date, chance: Random) -> dict[int, Player]:
    """Of every three, two are brother and sister."""
    found = {}
    for number in range(count):
        family, joined = word(number * 2 // 3), today - timedelta((count - number) // NEWCOMERS * DAYS_APART)
        found[number] = Player(
            f"{word(number * 7 % 4096)} {family}",
            club=f"{word(number // CLASS % SCHOOLS)} School",
            school_class=f"Class {number // CLASS + 1}",
            household=family,
            born=str(joined.year - chance.randint(6, 12)),
            rank=Rank.at(chance.randint(-25, -15)),
        )
    return found


def history(events: int, today: date, chance: Random) -> Record:
    """Neighbours in strength play each other, and every child improves at a pace of their own."""
    record = Record(children(events * NEWCOMERS, today, chance), has_players_sheet=True)
    strength = {id: child.rank.level + chance.gauss(0, 2) for id, child in record.players.items() if child.rank}
    pace = {id: chance.random() for id in strength}
    for event in range(events):
        day, first = today - timedelta((events - event) * DAYS_APART), event * (len(pace) - AT_AN_EVENT) // (events - 1)
        record.events[event] = Event(f"Cup {event + 1}", Sport.GO, day, day, size=19, komi=7.5)
        came = range(first, first + AT_AN_EVENT)
        for round in range(1, ROUNDS + 1):
            lined_up = sorted(came, key=lambda child: strength[child] + chance.gauss(0, 3))
            for white, black in zip(lined_up[::2], lined_up[1::2], strict=True):
                won = chance.random() < 1 / (1 + math.exp(0.45 * (strength[black] - strength[white])))
                result = Result.WHITE_WINS if won else Result.BLACK_WINS
                record.games.append(Game(white, black, result, day, event=event, round=round))
        for child in came:
            strength[child] += pace[child]
    return record


def fill(events: int = EVENTS) -> None:
    """Fills the book that is open, which must be new. It has ten children for each event, and at least eight events."""
    from rankbook.club.accounts.people import add_user
    from rankbook.club.awards.issuing import issue_event
    from rankbook.club.book.club import edit_club
    from rankbook.club.book.households import add_guardian
    from rankbook.club.book.importing.applying import apply_import
    from rankbook.club.book.importing.plan import Choices
    from rankbook.club.book.lists import adopt_rulebook, create_list
    from rankbook.club.book.models import EventRow, PlayerRow, RatingList
    from rankbook.club.book.operation import COMMAND_LINE, operation
    from rankbook.club.fees import accounts, payments
    from rankbook.club.publishing.families import give_missing_links
    from rankbook.club.publishing.site import edit_site

    chance, actor = Random(1), COMMAND_LINE
    today = edit_club(actor, name="Ten Years Go School", sports=["go"]).today()
    add_user(name="Owner", username="owner", password="ten years of go", role="owner")
    adopt_rulebook(actor, None, load_rulebook("cga"))
    create_list(actor, "Go ranks", load_rulebook("igs"), sport=Sport.GO)
    apply_import(actor, history(events, today, chance), ["ten-years.xlsx"], Choices(sport="go"))
    with operation(actor):
        for event in list(EventRow.objects.order_by("first_day"))[:-1]:
            issue_event(actor, event.id)
    with operation(actor):
        for home, child in dict(PlayerRow.objects.order_by("id").values_list("household_row", "id")).items():
            add_guardian(actor, child, name=f"Guardian {word(home)}", email=f"home{home}@example.org")
        give_missing_links(actor)
        owed = defaultdict(list)
        for fee in accounts.fees():
            owed[fee.player.household_row_id].append(fee.id)
        for fees in owed.values():
            if chance.random() < 0.9:
                payments.take_payment(actor, fees, method="Cash")
        lists = list(RatingList.objects.values_list("id", flat=True))
        edit_site(actor, lists=lists, titles=True, events=True, players=True, verification=True)
    begin_event(today, chance)


def begin_event(today: date, chance: Random) -> None:
    from rankbook.club.book.games import correct_game
    from rankbook.club.book.models import PlayerRow
    from rankbook.club.book.operation import COMMAND_LINE as ACTOR
    from rankbook.club.events import drafts, entries, planning, rounds
    from rankbook.club.events.state import state_of

    setup = Setup(System.GROUPS, ROUNDS)
    event = planning.plan_event(ACTOR, "Today's Cup", sport=Sport.GO, start=today, end=today, setup=setup).pk
    newest = PlayerRow.objects.order_by("-id").values_list("id", flat=True)[:AT_AN_EVENT]
    entries.add_entries(ACTOR, event, dict.fromkeys(newest))
    for round in (1, 2):
        drafts.make_draft(ACTOR, event, round)
        draft = state_of(event).draft
        assert draft
        rounds.release(ACTOR, event, round, draft.version)
        for game in state_of(event).tournament.missing_results() if round == 1 else ():
            correct_game(ACTOR, game.id or 0, result=chance.choice(("1-0", "0-1")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--events", type=int, default=EVENTS)
    asked = parser.parse_args()
    if asked.folder.exists():
        sys.exit(f"{asked.folder} exists already. Name a new folder.")
    open_book(asked.folder, create=True, more_settings=web_settings)
    fill(asked.events)


if __name__ == "__main__":
    main()
