"""The engine, holding only the players whom an action or a page concerns. Its cost does not grow with the log."""

from array import array
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from rankbook.club.book.aliases import Aliases, aliases
from rankbook.club.database import take_stock
from rankbook.club.ladders.models import ChallengeRow, Fact, LadderCache, LadderRow, MemberRow, MoveRow, Outcome
from rankbook.club.prepared import prepared
from rankbook.model.ladder import ENDINGS, Action, Verb
from rankbook.model.players import NOBODY, PlayerId
from rankbook.rules.ladder.engine import Challenge, Ladder, Member, PositionChange

MEMBER_COLUMNS = ("rating", "subscriber", "on_holiday", "on_ladder", "last_online")
TIMED = {"timed": True}
"""The details of a forfeit or a removal that time brought."""
CLOCK_SLACK = timedelta(hours=1)
"""Workers' clocks may differ by so much. A fact that is further ahead was dated by a wrong clock."""
_NOTABLE = ENDINGS | {Verb.JOIN, Verb.WITHDRAW, Verb.REMOVE, Verb.CHALLENGE}
AT_ONCE = 900
"""Ids in one query, which any SQLite takes."""
_MOST_NAMED = 2000
"""Players that one query names. For more, it reads the whole ladder."""
_BULK_WRITE = 2000
"""Members saved at once. After more, the database's statistics are out of date."""


def naive(time: datetime) -> datetime:
    """As the engine keeps times: in UTC, without a zone."""
    return time.astimezone(UTC).replace(tzinfo=None)


def aware(time: datetime) -> datetime:
    return time.replace(tzinfo=UTC)


def member_cells(member: Member) -> tuple[Any, ...]:
    online = None if member.last_online == datetime.min else aware(member.last_online)
    return member.rating, member.subscriber, member.on_holiday, member.on_ladder, online


def unpacked(cache: LadderCache) -> tuple[list[PlayerId], list[float]]:
    return array("I", bytes(cache.order)).tolist(), array("d", bytes(cache.ratings)).tolist()


def packed(engine: Ladder) -> dict[str, bytes]:
    return {"order": array("I", engine.order).tobytes(), "ratings": array("d", engine.ratings).tobytes()}


def write_members(ladder: int, cells: Iterable[tuple[PlayerId, tuple[Any, ...]]]) -> None:
    rows = [
        MemberRow(cache_id=ladder, player_id=id, **dict(zip(MEMBER_COLUMNS, row, strict=True))) for id, row in cells
    ]
    MemberRow.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=("player", "cache"), update_fields=MEMBER_COLUMNS
    )
    if len(rows) > _BULK_WRITE:
        take_stock(MemberRow)


@prepared
def _cache_of(ladder: int) -> QuerySet[LadderCache]:
    return LadderCache.objects.filter(ladder=ladder)


@prepared
def _members_among(ladder: int, players: list[PlayerId] | None) -> QuerySet[MemberRow, tuple[Any, ...]]:
    members = MemberRow.objects.filter(cache=ladder).values_list("player", *MEMBER_COLUMNS)
    return members if players is None else members.filter(player__in=players)


@prepared
def _games_among(ladder: int, players: list[PlayerId] | None, since: datetime) -> QuerySet[ChallengeRow]:
    """Unfinished, or ended since then. Each of the four cases is one range of an index."""
    games, lately = ChallengeRow.objects.filter(ladder=ladder), (Q(ended=None), Q(ended__gt=since))
    if players is None:
        return games.filter(lately[0] | lately[1])
    theirs = (Q(challenger__in=players), Q(defender__in=players))
    return games.filter(Q(*(who & when for who in theirs for when in lately), _connector=Q.OR))


class StoredLadder:
    """Use it inside one snapshot or one operation. `fetch` a player before asking the engine about them."""

    def __init__(self, row: LadderRow, at: datetime | None = None) -> None:
        self.row = row
        self.cache = _cache_of(row.id)[0]
        now = (at or timezone.now()).replace(microsecond=0)
        self._latest = now if self.cache.time > now + CLOCK_SLACK else self.cache.time
        """No new fact is dated before it."""
        self.now = max(now, self._latest)
        self.engine = Ladder(row.settings)
        self.engine.order, self.engine.ratings = unpacked(self.cache)
        self.aliases: Aliases = aliases()
        self.unfinished: dict[int, ChallengeRow] = {}
        """Of the players fetched, as they were then."""
        self.released: list[tuple[ChallengeRow, PlayerId]] = []
        """Games that a player's leaving has called off or made standard, with that player. Nobody is told yet."""
        self._cells: dict[PlayerId, tuple[Any, ...]] = {}
        self._facts: list[tuple[Fact, PositionChange | None]] = []

    def member_id(self, player: PlayerId, *next_wanted: PlayerId) -> PlayerId:
        """The id under which a player is on this ladder, which may be a merged duplicate's; else their present id."""
        kept = self.aliases.get(player, player)
        ids = [kept, *(duplicate for duplicate, into in self.aliases.items() if into == kept)]
        self.fetch([*ids, *next_wanted])
        return next((id for id in ids if self.engine.members[id].on_ladder), kept)

    def fetch(self, players: Collection[PlayerId]) -> None:
        """With their unfinished challenges, and the games that still delay a rematch."""
        if not (new := [player for player in set(players) if player not in self._cells]):
            return
        named = None if len(new) > _MOST_NAMED else new
        games = _games_among(self.row.id, named, self.now - timedelta(self.row.settings.limits.rematch_days))
        stored = {player: cells for player, *cells in _members_among(self.row.id, named)}
        for player in new:
            if player in stored:
                rating, subscriber, on_holiday, on_ladder, online = stored[player]
                last_online = naive(online) if online else datetime.min
                self.engine.recall(player, Member(rating, subscriber, on_holiday, on_ladder, last_online))
            self._cells[player] = member_cells(self.engine.members[player])
        for game in sorted(games, key=lambda game: game.id):
            if game.id not in self.unfinished:
                self._recall(game)

    def _recall(self, game: ChallengeRow) -> None:
        game.ladder, pair = self.row, frozenset(game.players)
        if game.ended is None:
            self.unfinished[game.id] = game
            if not game.standard:
                # The row keeps the deadline, which in a club can stop and start again.
                self.engine.open(Challenge(*game.players), naive(game.issued), played=True)
        elif (
            game.outcome != Outcome.CANCELLED
            and game.ended <= self.now + CLOCK_SLACK
            and (self.row.settings.limits.standard_games_delay_rematch or not game.standard)
        ):
            self.engine.last_games[pair] = max(naive(game.ended), self.engine.last_games.get(pair, datetime.min))

    def open_between(self, one: PlayerId, other: PlayerId) -> ChallengeRow | None:
        """The challenge to which the engine would give these two players' result."""
        found = self.engine.challenge_between(one, other)
        return next((game for game in self._open() if game.players == found), None)

    def _open(self) -> Iterable[ChallengeRow]:
        return (game for game in self.unfinished.values() if not (game.ended or game.standard))

    def action(self, verb: Verb, player: PlayerId, opponent: PlayerId = NOBODY, value: float | None = None) -> Action:
        """One that happens now."""
        return Action(naive(self.now), verb, player, opponent, value)

    def add(self, action: Action, challenge: ChallengeRow | None = None, details: Any = None) -> PositionChange | None:
        """Applies an admitted action, and logs it."""
        self.fetch({action.player, action.opponent} - {NOBODY})
        action = replace(action, time=max(action.time, naive(self._latest)))
        member = self.engine.members[action.player]
        leaves_games = action.verb in (Verb.WITHDRAW, Verb.REMOVE) and bool(member.outgoing or member.incoming)
        move = self.engine.apply(action)
        fact = Fact(
            time=aware(action.time),
            verb=action.verb,
            player_id=action.player,
            opponent_id=None if action.opponent == NOBODY else action.opponent,
            value=action.value,
            details=details,
            challenge=challenge,
            notable=action.verb in _NOTABLE,
        )
        self.note(fact, move)
        if leaves_games:
            self._release_games(action, fact.time)
        return move

    def _release_games(self, leaving: Action, time: datetime) -> None:
        """A game that has been played and reported is never called off."""
        void = leaving.verb is Verb.REMOVE and self.row.settings.leaving.games_after_removal == "void"
        for game in [game for game in self._open() if leaving.player in game.players]:
            if void and not game.reporter_id:
                game.ended, game.outcome, game.winner_id = time, Outcome.CANCELLED, None
            else:
                game.standard = True
            game.save()
            self.released.append((game, leaving.player))

    def note(self, fact: Fact, move: PositionChange | None = None) -> None:
        fact.ladder = self.row
        fact.time = self._latest = max(fact.time, self._latest)
        self.cache.time = max(fact.time, self.cache.time)
        self._facts.append((fact, move))

    def save(self) -> None:
        if not self._facts:
            return
        Fact.objects.bulk_create([fact for fact, _ in self._facts])
        moves = [MoveRow(fact=fact, cache=self.cache, **move._asdict()) for fact, move in self._facts if move]
        MoveRow.objects.bulk_create(moves)
        present = {player: member_cells(self.engine.members[player]) for player in self._cells}
        write_members(self.row.id, present.items() - self._cells.items())
        changed = {name: data for name, data in packed(self.engine).items() if data != bytes(getattr(self.cache, name))}
        LadderCache.objects.filter(ladder=self.row).update(time=self.cache.time, **changed)
        vars(self.cache).update(changed)
        self._cells, self._facts = present, []
