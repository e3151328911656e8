"""One event as pairing and standings see it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import UNDATED, UNPAIRED, EventId, Game, Games, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record

if TYPE_CHECKING:
    from rankbook.tournament.teams.matches import TeamEvent


@dataclass(frozen=True)
class Tournament:
    """Make one with `Tournament.of`. Every game has a round, and everybody in the games has an entry."""

    players: Mapping[PlayerId, Player]
    event: Event
    games: tuple[Game, ...]
    event_id: EventId
    sport: Sport
    usual_system: System
    """The system to use while the setup names none."""
    has_rounds: bool = True
    """False where the games came without any, so that a round in which somebody has no game means nothing."""
    team_event: "TeamEvent | None" = None
    """Where the players are teams and the games are matches, what lies behind them."""

    @staticmethod
    def of(record: Record, event: EventId | str | None = None, late: Iterable[PlayerId] = ()) -> "Tournament":
        """One event of a record, by id or name, with `late` added to its entrants.

        A record without events is a list of entrants before round 1.
        """
        parts = [event] if isinstance(event, int) else _choose_event(record, event)
        event_id = parts[0]
        rows = [row for row, other in enumerate(record.games.column("event")) if other in parts]
        given = record.games.take(rows)
        games, has_rounds = tuple(_with_rounds(given)), not rows or any(given.column("round"))
        found = record.events.get(event_id, Event(""))
        entries = _entries(record, found, games, late, only=len(record.events) <= len(parts))
        sport = found.sport or _sport(entries, games)
        players = {player: record.players[player] for player in entries}
        usual = _usual_system(found.sport or (sport if _has_strengths(entries) else None), entries, games)
        return Tournament(players, replace(found, entries=entries), games, event_id, sport, usual, has_rounds)

    @property
    def setup(self) -> Setup:
        return self.event.setup

    @property
    def system(self) -> System:
        return self.setup.system or self.usual_system

    @property
    def entries(self) -> Mapping[PlayerId, Entry]:
        """Rank, rating, club and section come from the games and the players sheet where the entry had none."""
        return self.event.entries

    @cached_property
    def entrants(self) -> tuple[PlayerId, ...]:
        """By start number, then in the order of the entry list."""
        return tuple(sorted(self.entries, key=lambda player: self.entries[player].number or float("inf")))

    @cached_property
    def rounds(self) -> Mapping[int, Sequence[Game]]:
        """The games, byes and absences of each round that has any, in order."""
        rounds: dict[int, list[Game]] = {}
        for game in self.games:
            rounds.setdefault(game.round or 0, []).append(game)
        return dict(sorted(rounds.items()))

    @cached_property
    def last_round(self) -> int:
        """The last round that has a pairing; 0 before the first. Byes and absences entered ahead do not make one."""
        last = max((game.round or 0 for game in self.games if game.result not in UNPAIRED), default=0)
        while self._has_byes_only(last + 1):
            last += 1
        return last

    def _has_byes_only(self, round: int) -> bool:
        """Absences can leave a round robin's round without a game. It is still paired, once everybody is seated."""
        seated = (round in self.cards[player] or round in entry.absent for player, entry in self.entries.items())
        return any(map(_was_in_pairing, self.rounds.get(round, ()))) and all(seated)

    @cached_property
    def first_day(self) -> date | None:
        return self.event.start or min((game.date for game in self.games if game.date != UNDATED), default=None)

    @cached_property
    def cards(self) -> Mapping[PlayerId, Mapping[int, Game]]:
        """Each entrant's game, bye or absence by round."""
        cards: dict[PlayerId, dict[int, Game]] = {player: {} for player in self.entries}
        for number, games in self.rounds.items():
            for game in games:
                for player in game.players:
                    if number not in cards[player] or game.result is not Result.ABSENT:
                        cards[player][number] = game
        return cards

    def by_strength(self) -> list[PlayerId]:
        """By start number if everybody has one. Otherwise by rank in Go, then by rating, then as they are listed."""
        if all(entry.number for entry in self.entries.values()):
            return list(self.entrants)

        def weakness(player: PlayerId) -> tuple[int, float]:
            entry = self.entries[player]
            return -entry.rank.level if entry.rank and self.sport is Sport.GO else 99, -(entry.rating or 0)

        return sorted(self.entrants, key=weakness)

    def name(self, player: PlayerId) -> str:
        return self.players[player].name

    def strength(self, player: PlayerId) -> str:
        """As it is written beside a name: the rank entered at, or else the rating."""
        entry = self.entries[player]
        return str(entry.rank or (round(entry.rating) if entry.rating else ""))

    def rank(self, player: PlayerId) -> Rank | None:
        return self.entries[player].rank

    def before(self, round: int) -> "Tournament":
        """The event with the games of earlier rounds alone."""
        return replace(self, games=tuple(game for game in self.games if (game.round or 0) < round))

    def without_rounds(self) -> "Tournament":
        """With the games in their order, in as few rounds as they fit."""
        games = (game._replace(round=None) for games in self.rounds.values() for game in games if game.black != NOBODY)
        return replace(self, games=tuple(_with_rounds(games)), has_rounds=False)

    def with_games(self, games: Iterable[Game]) -> "Tournament":
        return replace(self, games=(*self.games, *games))

    def with_setup(self, **changes: Any) -> "Tournament":
        return replace(self, event=replace(self.event, setup=replace(self.setup, **changes)))

    def with_entries(self, changed: Mapping[PlayerId, Entry]) -> "Tournament":
        return replace(self, event=replace(self.event, entries={**self.entries, **changed}))

    def among(self, players: Collection[PlayerId]) -> "Tournament":
        """Only these entrants, and the games between them, without any teams."""
        kept = frozenset(players)
        entries = {player: entry for player, entry in self.entries.items() if player in kept}
        part = replace(
            self,
            players={player: self.players[player] for player in entries},
            event=replace(self.event, entries=entries, teams=(), matches=()),
            games=tuple(game for game in self.games if kept.issuperset(game.players)),
        )
        return part.with_setup(
            apart=tuple(replace(it, players=it.players & kept) for it in self.setup.apart),
            acceleration=tuple(replace(it, players=it.players & kept) for it in self.setup.acceleration),
        )

    def linked(self, players: Iterable[PlayerId]) -> set[PlayerId]:
        """These, their opponents, theirs, and so on."""
        found = set(waiting := list(players))
        for player in waiting:
            new = {other for game in self.cards[player].values() for other in game.players} - found
            found |= new
            waiting.extend(new)
        return found

    def record(self) -> Record:
        return Record(dict(self.players), {0: self.event}, Games(game._replace(event=0) for game in self.games))

    def is_absent(self, player: PlayerId, round: int) -> bool:
        """Marked absent for the round, or excused from it with a bye that was asked for."""
        game = self.cards[player].get(round)
        return round in self.entries[player].absent if game is None else not _was_in_pairing(game)

    def present(self, round: int) -> tuple[PlayerId, ...]:
        """Whom to pair: those who were in the round's pairing if it has one, otherwise all who are not absent."""
        if any(game.result not in UNPAIRED for game in self.rounds.get(round, ())):
            return tuple(p for p in self.entrants if round in self.cards[p] and _was_in_pairing(self.cards[p][round]))
        return self.expected(round)

    def expected(self, round: int) -> tuple[PlayerId, ...]:
        """Those who are not absent from a round, nor given its bye ahead of the pairing."""
        ahead = {game.white for game in self.rounds.get(round, ())} if round > self.last_round else set()
        return tuple(player for player in self.entrants if player not in ahead and not self.is_absent(player, round))

    def missing_results(self) -> list[Game]:
        return [game for game in self.games if game.result is Result.UNFINISHED]


def _was_in_pairing(game: Game) -> bool:
    return game.result not in UNPAIRED or (game.result is Result.BYE and not game.requested)


def _choose_event(record: Record, wanted: str | None) -> list[EventId]:
    """Events of one name are its parts if each has rounds of its own, as when every round is kept in a file."""
    names = some([event.name for event in record.events.values()])
    keys = {key: name_key(event.name) for key, event in record.events.items()}
    matches = [key for key in keys if wanted is None or keys[key] == name_key(wanted)]
    if keys and not matches:
        raise Refusal(Reason("tournament.unknown_event", event=wanted or "", events=names))
    if len(matches) <= 1:
        return matches or [0]
    rounds = {(g.event, g.round) for g in record.games if g.event in matches and g.result not in UNPAIRED}
    if len({keys[key] for key in matches}) == 1 and len({number for _, number in rounds}) == len(rounds):
        return matches
    if wanted is None:
        raise Refusal(Reason("tournament.several_events", events=names))
    return matches[-1:]


def _with_rounds(games: Iterable[Game]) -> Iterable[Game]:
    """A game without a round falls in the first one after both its players' earlier games."""
    latest: Counter[PlayerId] = Counter()
    for game in games:
        number = game.round or 1 + max(latest[player] for player in game.players)
        for player in game.players:
            latest[player] = max(latest[player], number)
        yield game if game.round else game._replace(round=number)


def _entries(
    record: Record, event: Event, games: Sequence[Game], late: Iterable[PlayerId], *, only: bool
) -> dict[PlayerId, Entry]:
    """The players sheet is the entry list of a record's only event, unless that has a list of its own."""
    listed = event.entries or dict.fromkeys(record.players if only else (), Entry())
    entries = listed | {player: Entry() for player in late if player not in listed}
    squads = (player for team in event.teams for seats in (team.players, *team.lineups.values()) for player in seats)
    entries |= {player: Entry() for player in squads if player not in entries and player != NOBODY}
    written: dict[PlayerId, Rank] = {}
    for game in games:
        for player in game.players:
            entries.setdefault(player, Entry())
            if rank := game.rank(player):
                written.setdefault(player, rank)
    filled = {key: _filled(entry, record.players[key], written.get(key)) for key, entry in entries.items()}
    if event.setup.seeded_by:  # a player's own rating is on another scale
        return {key: replace(entry, rating=entries[key].rating) for key, entry in filled.items()}
    return filled


def _filled(entry: Entry, player: Player, written: Rank | None) -> Entry:
    held = max(filter(None, (player.rank, player.certificate)), key=lambda rank: rank.level, default=None)
    rating = player.rating if entry.rating is None else entry.rating
    club, section = entry.club or player.club, entry.section or player.section
    return replace(entry, rank=entry.rank or written or held, rating=rating, club=club, section=section)


def _has_strengths(entries: Mapping[PlayerId, Entry]) -> bool:
    return any(entry.rank or entry.rating for entry in entries.values())


def _sport(entries: Mapping[PlayerId, Entry], games: Sequence[Game]) -> Sport:
    is_go = any(entry.rank for entry in entries.values()) or any(g.handicap or g.komi or g.size for g in games)
    return Sport.GO if is_go else Sport.CHESS


def _usual_system(sport: Sport | None, entries: Mapping[PlayerId, Entry], games: Sequence[Game]) -> System:
    if sport is Sport.GO and 2 * sum(bool(entry.rank) for entry in entries.values()) > len(entries):
        return System.GROUPS
    meetings = Counter(frozenset(game.players) for game in games if game.result not in UNPAIRED)
    count = len(entries)
    if count > 2 and len(meetings) == count * (count - 1) // 2:
        return System.ROUND_ROBIN
    return System.DUTCH if sport is Sport.CHESS else System.SWISS
