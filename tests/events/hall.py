"""A small event to run."""

from itertools import count

from rankbook.club.book.lists import adopt_rulebook
from rankbook.club.book.lock import stamps
from rankbook.club.events import drafts, entering, rounds
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.pasted import read_pasted
from rankbook.club.events.planning import plan_event
from rankbook.club.events.prospects import Prospects
from rankbook.club.events.results import ReportedResult, report_result
from rankbook.club.events.state import state_of
from rankbook.model.events import Setup, System
from rankbook.model.games import Result
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, march

_keys = count()


def entrants(count, sport="go"):
    """Kaa Lee, Kbb Lee and so on."""
    names = (f"K{chr(97 + n % 26) * 2}{'xyz' * (n // 26)} Lee" for n in range(count))
    return "; ".join(f"{name} {f'{5 + n % 3}k' if sport == 'go' else 1400 + n}" for n, name in enumerate(names))


def prospects(state, player):
    return Prospects(state).of(state, player, stamps().stamp)


class Hall:
    def __init__(self, players, system=System.GROUPS, *, sport="go", day=1, rounds=5, **details):
        adopt_rulebook(TEACHER, None, load_rulebook("cga"))
        days = {"start": march(day), "end": march(day)}
        self.id = plan_event(TEACHER, f"Cup {day}", sport=sport, setup=Setup(system, rounds), **days, **details).pk
        self.notes = self.enter(players)

    @property
    def now(self):
        return state_of(self.id)

    def enter(self, players):
        return entering.add_list(TEACHER, self.id, read_pasted(players.replace("; ", "\n"), "list"), ["list"])

    def draft(self, **options):
        now = self.now
        drafts.make_draft(TEACHER, self.id, now.coming, now.draft.version if now.draft else "", **options)
        return drafts.draft_pairings(self.now)

    def release(self):
        if self.now.draft is None:
            self.draft()
        rounds.release(TEACHER, self.id, self.now.coming, self.now.draft.version)
        return self.seats()

    def seats(self):
        return released_pairings(self.now, self.now.released)

    def report(self, seat, result, *, seen="*", device="laptop", key=None):
        report = ReportedResult(seat.game, Result(result), Result(seen), key or str(next(_keys)), device)
        report_result(TEACHER, self.id, report, decides=device == "laptop")

    def play(self, winner=None):
        """A whole round, in which White wins unless `winner` has Black."""
        for seat in self.release():
            if not seat.is_bye:
                self.report(seat, "0-1" if seat.black == winner else "1-0")

    def chart(self, seats):
        name = self.now.tournament.name
        return sorted("-".join(sorted(map(name, seat.players))) for seat in seats)

    def results(self):
        return [str(seat.result) for seat in self.seats()]
