"""What Go events earn, worked out from the children asked about and nobody else's past.

A child comes to an event with their strongest certificate. At each earlier event that is the one which the teacher
issued, or none if it was revoked; only where the teacher has decided nothing is it what the results earn. So a
history is read back no further than the last certificate that stands.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeAlias

from django.db.models import QuerySet

from rankbook.club.awards.models import Certificate, DanRating, EventHost
from rankbook.club.book.aliases import played_by
from rankbook.club.book.figures import Figures, figures_of, strongest
from rankbook.club.book.lists import editions_of
from rankbook.club.book.models import Edition, EntryRow, EventRow, GameRow, PlayerRow
from rankbook.club.book.records import counted_games, read_games
from rankbook.club.book.terms import LOOSE_GAMES
from rankbook.club.database import snapshot
from rankbook.model.events import Sport, System
from rankbook.model.games import UNDATED, EventId, Game
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason, some
from rankbook.rules.cga.engine import Cga, Seats, Verdict, seats_of
from rankbook.rules.cga.settings import CgaSettings

EventOrder: TypeAlias = tuple[date, float]
"""Events follow each other by their first days, and then by their ids."""
FIRST: EventOrder = (date.min, 0)
LAST: EventOrder = (date.max, float("inf"))


def order_of(event: EventRow) -> EventOrder:
    return event.first_day or UNDATED, event.id


class Issued(NamedTuple):
    """A rank certificate, as far as judging needs it."""

    order: EventOrder
    event: EventId
    event_name: str
    date: date | None
    rank: Rank
    stands: bool


class Start(NamedTuple):
    """What a teacher has said of a child, as of a day."""

    player: Player
    """With their rank, their CGA rating, and the strongest certificate that was not issued here."""
    raised: Rank | None = None

    def entry(self, rules: CgaSettings | None, held: Rank | None) -> Rank | None:
        """Where no entry list says otherwise."""
        usual = Cga(rules).default_entry_rank(self.player, held) if rules else strongest([self.player.rank, held])
        return strongest([usual, self.raised])


@dataclass(frozen=True)
class Judgement:
    """A child at one event: what the results earn, and what the teacher did about it."""

    verdict: Verdict
    event: EventRow
    rules: CgaSettings
    issued: list[Issued]
    """Oldest first."""
    played: bool
    """At least one game was played on the board."""
    under_way: bool
    """It is run here, and has rounds to come."""
    host: str = ""
    """The other school that held it, and alone issues for it."""

    @property
    def certificate(self) -> Rank | None:
        """The one that stands."""
        return strongest(each.rank for each in self.issued if each.stands)

    @property
    def is_revoked(self) -> bool:
        """The teacher has withdrawn what the results earn."""
        last = self.issued[-1].rank if self.issued else None
        return bool(last and not self.certificate and self.verdict.certificate in (None, last))

    @property
    def due(self) -> Rank | None:
        """Earned, and only waiting to be issued."""
        is_open = not (self.certificate or self.is_revoked or self.verdict.waiting or self.under_way)
        return self.verdict.certificate if is_open and self.played and not self.host else None

    @property
    def reason(self) -> Reason:
        """For the child and their family, who are told what the teacher decided and nothing that contradicts it."""
        if self.is_revoked:
            return Reason("awards.was_revoked")
        if self.host and self.certificate != self.verdict.certificate:
            if self.certificate:
                return Reason("awards.host_issued", host=self.host, rank=self.certificate)
            return Reason("awards.host_issued_none", host=self.host)
        if self.certificate and self.certificate != self.verdict.certificate:
            return Reason("awards.was_issued", rank=self.certificate)
        if self.under_way and not self.certificate:
            return Reason("awards.under_way", count=self.verdict.wins)
        if self.verdict.certificate and not (self.certificate or self.played or self.verdict.waiting):
            return Reason("awards.no_game_played")
        return self.verdict.reason


@dataclass
class ChildsEvents:
    """One child's Go events, as far as they were read. Both lists are oldest first."""

    player: PlayerId
    name: str
    figures: Figures
    issued: list[Issued] = field(default_factory=list)
    ratings: list[tuple[EventOrder, float, int | None]] = field(default_factory=list)
    """The CGA rating and games entered after an event, each of which stands from then on."""
    outcomes: list[Judgement] = field(default_factory=list)

    def start(self, day: date, until: EventOrder, *, judging: bool = False) -> Start:
        figures, sheet = self.figures, self.figures.start(Sport.GO)
        rated = [(FIRST, sheet.cga_rating, sheet.cga_games), *(each for each in self.ratings if each[0] <= until)]
        player = Player(
            self.name,
            rank=figures.rank_on(day, judging=judging),
            certificate=figures.certificate_on(day, judging=judging),
            cga_rating=rated[-1][1],
            cga_games=rated[-1][2],
            as_of=sheet.as_of,
        )
        raised = figures.raise_on(day, judging=judging)
        return Start(player, raised.rank if raised else None)

    def standing(self, before: EventOrder) -> list[Issued]:
        return [each for each in self.issued if each.stands and each.order < before]

    def settled(self, before: EventOrder) -> EventOrder:
        """The last event with a certificate that stands. What earlier ones earned no longer matters."""
        return max((each.order for each in self.standing(before)), default=FIRST)

    def unissued(self, before: EventOrder) -> list[Judgement]:
        since = self.settled(before)
        return [each for each in self.outcomes if each.due and since < order_of(each.event) < before]


class Judged(NamedTuple):
    histories: dict[PlayerId, ChildsEvents]
    notes: dict[EventId, list[Note]]
    """On those of the events asked for that are short, or cannot be judged."""

    @property
    def verdicts(self) -> list[Verdict]:
        return [outcome.verdict for history in self.histories.values() for outcome in history.outcomes]


def go_events() -> QuerySet[EventRow]:
    """Those that can give certificates."""
    lessons = EventRow.objects.filter(stored_setup__system=System.LESSON.value).values("id")
    return EventRow.objects.exclude(sport=Sport.CHESS).exclude(name=LOOSE_GAMES).exclude(id__in=lessons)


def players_at(events: Collection[EventId]) -> set[PlayerId]:
    """Those with a game there, a bye or a certificate."""
    games = counted_games().filter(event__in=events).order_by().values_list("white", "black")
    issued = Certificate.objects.filter(event__in=events).values_list("player")
    return {player for row in (*games, *issued) for player in row if player}


def verdicts_of(players: Collection[PlayerId] | None) -> list[Verdict]:
    """At every event of theirs. None is everybody."""
    return judge(players).verdicts


def judge(
    players: Collection[PlayerId] | None,
    *,
    since: EventOrder = FIRST,
    before: EventOrder = LAST,
    noting: Collection[EventId] = (),
    editions: Sequence[Edition] | None = None,
    changed: GameRow | None = None,
) -> Judged:
    """These children, or with None all, at their events from `since`, and at the earlier ones that those depend on.

    Other `editions` of the rules, or a `changed` game that is not saved, try out what would be.
    """
    with snapshot():
        histories = _histories(players)
        editions = editions_of(None) if editions is None else editions
        starts = {player: history.settled(since) for player, history in histories.items()}
        events = _events(starts, before, changed, everybody=players is None) if editions else []
        notes = {}
        for event in events:
            if in_force := [edition for edition in editions if edition.start <= event.games[0].date]:
                rules = in_force[-1].rulebook.settings
                unranked = event.judge(rules, [histories[player] for player in event.asked])
                if event.row.id in noting:
                    notes[event.row.id] = event.notes(rules, unranked)
        return Judged(histories, notes)


@dataclass
class _Event:
    row: EventRow
    has_certificates: bool
    asked: set[PlayerId]
    host: str
    games: list[Game] = field(default_factory=list)
    entered: dict[PlayerId, Rank | None] = field(default_factory=dict)

    @cached_property
    def seats(self) -> Seats:
        return seats_of(self.games)

    def judge(self, rules: CgaSettings, histories: Iterable[ChildsEvents]) -> list[PlayerId]:
        """Adds to their histories, and returns those who have no rank to be judged at."""
        engine, order, unranked = Cga(rules), order_of(self.row), []
        overworked, last_day = engine.overworked(self.seats), max(game.date for game in self.games)
        # A season of club nights is no rating tournament. A stray game does not undo one that was.
        if engine.is_too_short(self.seats) or (overworked and not self.has_certificates):
            return []
        rounds_left = max(map(len, self.seats.values())) < rules.games
        under_way = self.row.paired_here and not self.row.finished and rounds_left
        for history in histories:
            player = history.player
            if (games := self.seats.get(player)) is None or player in overworked:
                continue
            start = history.start(self.games[0].date, order, judging=True)
            earlier = [*(it.rank for it in history.standing(order)), *(it.due for it in history.unissued(order))]
            held = strongest([start.player.certificate, *earlier])
            written = next(filter(None, (game.rank(player) for game in games)), None) or self.entered.get(player)
            if not (entry := written or start.entry(rules, held)):
                unranked += [player] * bool(games)
                continue
            issued = [each for each in history.issued if each.event == self.row.id]
            final = self.row.finished or bool(issued)
            verdict = engine.verdict(start.player, player, self.row.id, last_day, games, entry.plain, held, final)
            played = any(game.was_played for game in games)
            history.outcomes.append(Judgement(verdict, self.row, rules, issued, played, under_way, self.host))
        return unranked

    def notes(self, rules: CgaSettings, unranked: Collection[PlayerId]) -> list[Note]:
        engine, name = Cga(rules), self.row.name
        names = dict(PlayerRow.objects.filter(id__in=self.seats).values_list("id", "name"))
        reasons = engine.length_problems(name, self.seats, names) or engine.remarks(name, self.seats, names)
        if unranked:
            reasons.append(Reason("cga.no_entry_rank", event=name, names=some(sorted(names[it] for it in unranked))))
        return [Note(reason) for reason in reasons]


def _histories(players: Collection[PlayerId] | None) -> dict[PlayerId, ChildsEvents]:
    rows = PlayerRow.objects.all()
    certificates, ratings = Certificate.objects.filter(rank__isnull=False), DanRating.objects.all()
    if players is not None:
        rows, certificates = rows.filter(id__in=players), certificates.filter(player__in=players)
        ratings = ratings.filter(player__in=players)
    names = dict(rows.order_by("id").values_list("id", "name"))
    figures = figures_of(None if players is None else names)
    histories = {player: ChildsEvents(player, name, figures[player]) for player, name in names.items()}
    issued = certificates.order_by("id").values_list(
        "player", "event__first_day", "event", "event__name", "date", "rank", "revoked"
    )
    for player, first_day, event, name, day, rank, revoked in issued:
        assert rank
        order = first_day or day or UNDATED, event
        histories[player].issued.append(Issued(order, event, name, day, rank, not revoked))
    entered = ratings.order_by("id").values_list("player", "event__first_day", "event", "rating", "games")
    for player, first_day, event, rating, games in sorted(entered, key=lambda row: (row[1] or UNDATED, row[2])):
        histories[player].ratings.append(((first_day or UNDATED, event), rating, games))
    return histories


def _events(
    starts: dict[PlayerId, EventOrder], before: EventOrder, changed: GameRow | None, *, everybody: bool
) -> list[_Event]:
    """In order, each child's after their start. Each has all its games, by which it is too long or too short."""
    played = counted_games().order_by()
    if not everybody:
        played = played.filter(played_by(list(starts)))
    if (earliest := min(starts.values(), default=FIRST)[0]) > UNDATED:
        played = played.filter(date__gte=earliest)
    sides: list[tuple[EventId, PlayerId, PlayerId | None]] = list(played.values_list("event", "white", "black"))
    sides += [(changed.event_id, changed.white_id, changed.black_id)] if changed else []
    met = {(event, player) for event, *players in sides for player in players if player}
    days = dict(go_events().filter(id__in={event for event, _ in met}).values_list("id", "first_day"))
    asked: dict[EventId, set[PlayerId]] = defaultdict(set)
    for event, player in met:
        if event in days and player in starts and starts[player] < (days[event] or UNDATED, event) < before:
            asked[event].add(player)
    if not asked:
        return []

    certified = set(Certificate.objects.filter(event__in=asked).values_list("event", flat=True).distinct())
    hosts = dict(EventHost.objects.filter(event__in=asked).values_list("event", "name"))
    rows = EventRow.objects.filter(id__in=asked)
    events = {row.id: _Event(row, row.id in certified, asked[row.id], hosts.get(row.id, "")) for row in rows}
    games: Iterable[Game] = read_games(counted_games().filter(event__in=asked))
    if changed:
        games = _with_change(games, changed)
    for game in games:
        if game.event in events:
            events[game.event].games.append(game)
    entries = EntryRow.objects.filter(event__in=asked)
    for event, player, rank in entries.values_list("event", "player", "rank"):
        events[event].entered[player] = rank
    return sorted((event for event in events.values() if event.games), key=lambda event: order_of(event.row))


def _with_change(games: Iterable[Game], changed: GameRow) -> list[Game]:
    listed = [*(each for each in games if each.id != changed.id), *([] if changed.void else [changed.value()])]
    return sorted(listed, key=lambda each: (each.date, str(each.time or ""), each.round or 0, each.id or 0))
