"""How far an event has come, read at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from hashlib import sha256
from statistics import mode

from django.db.models import F, QuerySet

from rankbook.club.book.events import check_open
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.lock import StampReach
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation, read_ahead
from rankbook.club.book.records import event_record
from rankbook.club.database import snapshot
from rankbook.club.events.models import ManagedEvent, ResultReport, RoundRow
from rankbook.club.events.short_names import short_names
from rankbook.club.prepared import prepared
from rankbook.model.events import Apart, Round
from rankbook.model.games import UNDATED, EventId, Game, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Refusal
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.pairing import baku_for
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.standings import standings
from rankbook.tournament.standings.table import Standings
from rankbook.tournament.systems import Setting, system_of
from rankbook.tournament.systems.knockout import cups
from rankbook.tournament.teams.matches import TeamEvent
from rankbook.tournament.tournament import Tournament


@dataclass(frozen=True)
class EventState:
    managed: ManagedEvent
    tournament: Tournament
    rules: CgaSettings | None
    """Those of the rank groups, in that system."""
    draft: RoundRow | None
    disputes: dict[int, list[Result]]
    """By the game's id, the results that were reported against the one that stands."""

    @property
    def id(self) -> EventId:
        return self.managed.event_id

    @property
    def finished(self) -> bool:
        return self.managed.event.finished

    @property
    def is_lesson(self) -> bool:
        return self.tournament.event.is_lesson

    @property
    def takes_whoever_comes(self) -> bool:
        """Each round is an evening of its own, with its own check-in."""
        return system_of(self.tournament).takes(Setting.KEIZER)

    @property
    def released(self) -> int:
        return self.tournament.last_round

    @property
    def coming(self) -> int:
        return self.released + 1

    @cached_property
    def planned(self) -> int:
        """A knock-out goes on until its bracket is decided."""
        field = self.teams.competitors if self.teams else self.tournament
        system = system_of(field)
        if self.is_cup and self.released and not field.missing_results():
            return self.released if system.is_finished(field) else max(system.planned_rounds(field) or 0, self.coming)
        return max(system.planned_rounds(field, self.rules) or self.coming, self.released)

    @property
    def has_teams(self) -> bool:
        """Whether it is for teams, though it may have none yet."""
        return self.tournament.setup.teams is not None

    @cached_property
    def teams(self) -> TeamEvent | None:
        """None too where the games are not matches between them. Pairing and the standings say why."""
        with suppress(Refusal):
            return TeamEvent(self.tournament) if self.tournament.event.teams else None
        return None

    @property
    def is_cup(self) -> bool:
        return system_of(self.tournament).takes(Setting.BRACKET) and not self.has_teams

    @property
    def takes_changes(self) -> bool:
        """Whether tables can be set by hand. A bracket and the line-ups leave no choice."""
        return not (self.is_cup or self.has_teams)

    @cached_property
    def knocked_out(self) -> set[PlayerId]:
        if not (self.is_cup and self.released):
            return set()
        return set(self.tournament.entries).difference(*(cup.still_in for cup in cups(self.tournament)))

    @property
    def rounds_left(self) -> range:
        return range(self.coming, self.planned + 1)

    @property
    def completed(self) -> int:
        """The last round up to which every result is in."""
        return min((game.round or 1 for game in self.tournament.missing_results()), default=self.coming) - 1

    @property
    def settled_through(self) -> int:
        """The last round up to which every result is in, and none is disputed."""
        return min((game.round or 1 for game in self.unsettled), default=self.coming) - 1

    @cached_property
    def unsettled(self) -> list[Game]:
        """The games that have no result, or two."""
        games = self.tournament.games
        return [game for game in games if game.result is Result.UNFINISHED or game.id in self.disputes]

    @cached_property
    def to_pair(self) -> Tournament:
        """With those who have not checked in left out of the rounds to come, and schools kept apart if asked."""
        entries = self.tournament.entries.items()
        away = {p: replace(e, absent=e.absent.union(self.rounds_left)) for p, e in entries if not e.confirmed}
        apart = (*self.tournament.setup.apart, *(Apart(frozenset(pupils)) for pupils in self._parted_schools))
        tournament = self.tournament.with_entries(away).with_setup(apart=apart)
        return tournament.with_setup(acceleration=baku_for(tournament)) if tournament.setup.baku else tournament

    @cached_property
    def _parted_schools(self) -> list[list[PlayerId]]:
        if not self.managed.schools_apart or self.tournament.setup.fide_rated:
            return []
        history, schools = EarlierRounds(self.tournament, self.coming), defaultdict(list)
        for player in sorted(self.tournament.entries):
            schools[history.club(player)].append(player)
        return [pupils for school, pupils in schools.items() if school and len(pupils) > 1]

    @property
    def present(self) -> tuple[PlayerId, ...]:
        """For the coming round."""
        return self.to_pair.expected(self.coming)

    @cached_property
    def basis(self) -> str:
        """Changes whenever a draft of the coming round might."""
        tournament = self.tournament
        entries = [(p, (e := tournament.entries[p]).rank, e.rating, e.section, e.correction) for p in self.present]
        games = [(game.id, game.players, game.result) for game in tournament.before(self.coming).games]
        frame = self.managed.event.stored_setup, tournament.event.size, tournament.event.komi, self._parted_schools
        teams = [tournament.event.teams] if self.has_teams else []
        return sha256(repr((entries, games, frame, *teams)).encode()).hexdigest()

    @cached_property
    def hall_names(self) -> dict[PlayerId, str]:
        """For the pages that need no sign-in."""
        rows = PlayerRow.objects.filter(id__in=self.tournament.players)
        return short_names(rows, full=self.managed.full_names)

    def has_withdrawn(self, player: PlayerId) -> bool:
        """Away from here to the end."""
        last = self.rounds_left or [self.planned]
        return self.planned > 1 and self.tournament.entries[player].absent.issuperset(last)

    def standings(self, after: int | None = None) -> Standings:
        return standings(self.tournament, after=after, rules=self.rules)


def state_of(event: EventId) -> EventState:
    with snapshot():
        managed = find(ManagedEvent, event)
        tournament = Tournament.of(event_record(event), event)
        rulebook = rulebook_on(None, tournament.first_day or date.max)
        rounds = {row.number: row for row in managed.rounds.all()}
        coming = rounds.get(tournament.last_round + 1)
        draft = coming if coming and coming.status == RoundRow.Status.DRAFT else None
        return EventState(
            managed,
            _with_days(tournament, rounds),
            system_of(tournament).group_rules(rulebook.settings if rulebook else None),
            draft,
            disputes_in([event]),
        )


def disputes_in(events: Iterable[EventId]) -> dict[int, list[Result]]:
    """By the game's id, the results that were reported against the one that stands."""
    disputes = defaultdict(list)
    for game, result in sorted(set(_disputed(list(events)))):
        disputes[game].append(Result(result))
    return dict(disputes)


@prepared
def _disputed(events: list[EventId]) -> QuerySet[ResultReport, tuple[int, str]]:
    reports = ResultReport.objects.filter(game__event__in=events, game__void=False, disputed=True)
    return reports.exclude(result=F("game__result")).values_list("game", "result")


def _with_days(tournament: Tournament, rows: Mapping[int, RoundRow]) -> Tournament:
    """A round that was not paired here has the day of most of its games."""
    paired = ((number, games) for number, games in tournament.rounds.items() if number <= tournament.last_round)
    days = {number: mode(game.date for game in games) for number, games in paired}
    days |= {number: row.date for number, row in rows.items() if row.date}
    rounds = tuple(Round(number, day) for number, day in sorted(days.items()) if day != UNDATED)
    return replace(tournament, event=replace(tournament.event, rounds=rounds))


@contextmanager
def running(
    actor: Actor, event: EventId, reach: StampReach = StampReach.ANYTHING
) -> Iterator[tuple[Operation, EventState]]:
    """An operation on an event that has not been closed."""
    read = read_ahead(lambda: state_of(event))
    with operation(actor, reach) as op:
        op.defer_replay = True
        check_open((state := read(op)).managed.event)
        yield op, state
