"""The teacher's advice, from the record book. Its flags are for organisers alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q

from rankbook.analysis.advice.advising import ChildAdvice, advise_children, anchor_notes
from rankbook.analysis.advice.comparison import GroupComparison, compare_groups, tallies_across
from rankbook.analysis.advice.evidence import Earned, Evidence, Tally
from rankbook.analysis.advice.flags import GroupAdvice, advise_groups
from rankbook.club.awards.holdings import Holding, holdings
from rankbook.club.book.aliases import played_by
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import AuditEntry, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import Actor
from rankbook.club.book.records import book_record, counted_games, read_games
from rankbook.club.database import snapshot
from rankbook.club.events.entries import edit_entry
from rankbook.club.events.state import EventState, state_of
from rankbook.model.events import Sport
from rankbook.model.games import UNDATED, WHITE_SCORE, EventId, Game, in_bulk
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.rules.strength.ranks import RankFit, fit_ranks
from rankbook.tournament.systems.groups import usual_rules


@dataclass(frozen=True)
class ClubAdvice:
    players: Mapping[PlayerId, PlayerRow]
    children: Sequence[ChildAdvice]
    holdings: Mapping[PlayerId, Holding]
    _evidence: Evidence

    @cached_property
    def classes(self) -> list[GroupAdvice]:
        return advise_groups(self._evidence, self._class_of)

    @cached_property
    def schools(self) -> list[GroupAdvice]:
        return advise_groups(self._evidence, self._school_of)

    @cached_property
    def classes_compared(self) -> list[GroupComparison]:
        return compare_groups(self._evidence, self._class_of)

    @cached_property
    def schools_compared(self) -> list[GroupComparison]:
        return compare_groups(self._evidence, self._school_of)

    @cached_property
    def across_schools(self) -> dict[PlayerId, Tally]:
        return tallies_across(self._evidence, self._school_of)

    @cached_property
    def notes(self) -> list[Reason]:
        return anchor_notes(self._evidence)

    @cached_property
    def _class_of(self) -> dict[PlayerId, str]:
        return {key: _class(row) for key, row in self.players.items() if row.school_class}

    @cached_property
    def _school_of(self) -> dict[PlayerId, str]:
        return {key: row.school for key, row in self.players.items()}


class Suggestion(NamedTuple):
    rank: Rank
    first_timer: bool
    reason: Reason
    """With the flags' evidence, and the chance of a certificate."""
    games: int

    def differs_from(self, entered: Rank | None) -> bool:
        """A teacher who has already raised a certificate holder further needs no advice."""
        if entered is None:
            return True
        return self.rank.level != entered.level if self.first_timer else self.rank.level > entered.level


def club_advice() -> ClubAdvice:
    return _advice()


def whole_advice() -> ClubAdvice:
    """With its groups and comparisons, which are otherwise worked out when they are first read."""
    advice = club_advice()
    for part in ("classes", "schools", "classes_compared", "schools_compared", "across_schools", "notes"):
        getattr(advice, part)
    return advice


def _advise() -> ClubAdvice:
    with snapshot():
        today, record = the_club().today(), _go_record(book_record())
        rulebook = rulebook_on(None, today)
        rows = {row.id: row for row in PlayerRow.objects.filter(erased=False) if row.id in record.players}
        held = holdings(rows.values())
    earned = [
        Earned(player, each.date or UNDATED, each.rank)
        for player, holding in held.items()
        for each in reversed(holding.gained)
    ]
    raised = {player: holding.raised for player, holding in held.items() if holding.raised}
    evidence = Evidence(record, earned, today, {key: _class(row) for key, row in rows.items()}, _fit, raised)
    children = advise_children(evidence, rulebook.settings if rulebook else usual_rules())
    return ClubAdvice(rows, [child for child in children if child.player in rows], held, evidence)


def suggestions(player_ids: Iterable[PlayerId]) -> dict[PlayerId, Suggestion]:
    """Entry ranks for the next event. Somebody with neither a Go game nor a rank gets none."""
    wanted = set(player_ids)
    return {
        child.player: Suggestion(child.entry_rank, child.held is None and not child.anchor, child.reason, child.games)
        for child in (club_advice().children if wanted else ())
        if child.player in wanted
    }


def _class(row: PlayerRow) -> str:
    """Two schools may each have a class of one name."""
    return " · ".join(filter(None, (row.school_class, row.school)))


def _go_record(record: Record) -> Record:
    """An event of no particular game counts only if somebody has a Go rank."""
    ranked = {key for key, player in record.players.items() if player.rank or player.certificate}
    any_rank = ranked or record.games.has("white_rank") or record.games.has("black_rank")
    sports = (Sport.GO, None) if any_rank else (Sport.GO,)
    events = {key for key, event in record.events.items() if event.sport in sports}
    games = record.games.take([row for row, event in enumerate(record.games.column("event")) if event in events])
    playing = {*ranked, *games.column("white"), *games.column("black")}
    return replace(record, games=games, players={key: row for key, row in record.players.items() if key in playing})


class _LastFit:
    """The fit is the slow part, so it is kept until the games, the declared ranks, the anchors or the day change."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._last: tuple[tuple[Any, ...], RankFit] | None = None

    def __call__(self, *question: Any) -> RankFit:
        with self._lock:
            if self._last is None or self._last[0] != question:
                self._last = question, fit_ranks(*question)
            return self._last[1]


class _LastAdvice:
    """It weighs every game in the book, so it is kept until the day changes, or the log has something to the point."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._last: tuple[object, ClubAdvice] | None = None

    def __call__(self) -> ClubAdvice:
        with self._lock:
            as_of = the_club().today(), _last_change()
            if self._last is None or self._last[0] != as_of:
                with in_bulk():
                    self._last = as_of, _advise()
            return self._last[1]


def _last_change() -> object:
    """With its time, since a restored book uses the log's numbers again. An entry says nothing until games follow."""
    log = AuditEntry.objects.exclude(action__regex=r"^(accounts\.|fees\.|outbox\.|publishing\.|awards\.(paid|receipt))")
    unplayed = ~Exists(GameRow.objects.filter(event=OuterRef("subject")))
    log = log.exclude(Q(action__in=("audit.entered", "audit.entry_removed")) & unplayed)
    return log.order_by("id").values_list("id", "time").last()


_fit, _advice = _LastFit(), _LastAdvice()


# Suggested ranks on an event's entry list.


def offered(progress: EventState) -> dict[PlayerId, Suggestion]:
    """Those that would change an entry in a rating tournament, until its first round is out."""
    if not _is_open(progress):
        return {}
    entries = progress.tournament.entries
    return {player: each for player, each in suggestions(entries).items() if each.differs_from(entries[player].rank)}


def accept(actor: Actor, event: EventId, player: PlayerId, rank: Rank) -> None:
    """Takes the rank that the teacher saw, whatever the advice has become since."""
    if not _is_open(state_of(event)):
        raise Refusal(Reason("day.moved_on"))
    edit_entry(actor, event, player, rank=rank)


def _is_open(progress: EventState) -> bool:
    return progress.rules is not None and not progress.released and not progress.managed.closed


# A child's games, for their progress report.


LATEST_GAMES = 10
_YEAR = timedelta(days=365)


class PlayedGame(NamedTuple):
    game: Game
    opponent: PlayerRow
    event: EventRow


class Play(NamedTuple):
    """Only games that were played out on the board count."""

    games: list[Game]
    this_year: list[Game]
    """Those of the last twelve months, and those with no date."""
    latest: list[PlayedGame]
    """Newest first."""


def play_of(player: PlayerId) -> Play:
    with snapshot():
        since = the_club().today() - _YEAR
        rows = counted_games().filter(played_by([player]), result__in=list(WHITE_SCORE))
        games = list(read_games(rows))
        latest = games[::-1][:LATEST_GAMES]
        opponents = PlayerRow.objects.in_bulk({game.opponent(player) for game in latest})
        events = EventRow.objects.in_bulk({game.event for game in latest})
    return Play(
        games,
        [game for game in games if game.date > since or game.date == UNDATED],
        [PlayedGame(game, opponents[game.opponent(player)], events[game.event]) for game in latest],
    )
