"""A tournament file's numbered list of players, and the games among them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from datetime import date

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.dummies import is_dummy
from rankbook.model.events import Entry, Event
from rankbook.model.games import UNDATED, Game, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

NO_KOMI = 0.5
"""In a handicap game White gets only the half point that settles a tie."""
BYE_WORTH = {1: Result.BYE, 0.5: Result.HALF_BYE, 0: Result.ABSENT}


class Entrants:
    """Builds the record of one event. A dummy is listed as NOBODY, and a game against it becomes a bye."""

    def __init__(self, builder: RecordBuilder) -> None:
        self.builder = builder
        self.entries: dict[PlayerId, Entry] = {}
        self.ids: dict[Hashable, PlayerId] = {}
        """By whatever the file's games call the players."""
        self._rounds: defaultdict[PlayerId, set[int | None]] = defaultdict(set)

    def add(self, key: Hashable, player: Player, entry: Entry, line: int | None = None) -> None:
        if key in self.ids:
            self.builder.problem(Reason("entrants.listed_twice", key=str(key)), line)
        elif is_dummy(player.name):
            self.builder.note(Reason("entrants.dummy", name=player.name), line)
            self.ids[key] = NOBODY
        else:
            if not player.name:
                player = replace(player, name=f"#{key}")
                self.builder.note(Reason("entrants.nameless", name=player.name), line)
            self.ids[key] = self.builder.add_player(player)
            self.entries[self.ids[key]] = entry

    def find(self, key: Hashable, line: int | None = None) -> PlayerId | None:
        if key not in self.ids:
            self.builder.problem(Reason("entrants.not_listed", key=str(key)), line)
        return self.ids.get(key)

    def name(self, key: Hashable) -> str:
        player = self.builder.record.players.get(self.ids.get(key, NOBODY))
        return player.name if player else str(key)

    def add_game(self, game: Game, line: int | None = None) -> None:
        if NOBODY in (game.white, game.black):
            player = max(game.white, game.black)
            if player == NOBODY:
                return
            result = Result.BYE if game.result is Result.UNFINISHED else BYE_WORTH[game.points(player)]
            game = Game(player, NOBODY, result, round=game.round, requested=game.requested)
        if game.result is not Result.ABSENT:
            for player in game.players:
                self._rounds[player].add(game.round)
        self.builder.add_game(game, line)

    def finish(self, event: Event, days: Mapping[int, date] | None = None) -> Record:
        """Gives each game its round's day, its players' ranks, and the event's conditions."""
        entries = {
            player: replace(entry, absent=entry.absent - self._rounds[player]) if entry.absent else entry
            for player, entry in self.entries.items()
        }
        self.builder.add_event(replace(event, name=event.name or self.builder.source.stem, entries=entries))
        games = self.builder.record.games
        games.set_column("date", [(days or {}).get(n, event.start or UNDATED) for n in games.column("round")])
        paired = [black != NOBODY for black in games.column("black")]
        for name, value in (("size", event.size), ("time_control", event.time_control)):
            if value:
                games.set_column(name, [value if is_game else Game._field_defaults[name] for is_game in paired])
        if event.komi is not None and not games.has("komi"):
            stones = zip(paired, games.column("handicap"), strict=True)
            games.set_column("komi", [(NO_KOMI if n else event.komi) if is_game else None for is_game, n in stones])
        if ranks := {player: entry.rank for player, entry in entries.items() if entry.rank}:
            for side in ("white", "black"):
                games.set_column(f"{side}_rank", [ranks.get(player) for player in games.column(side)])
        self._tell_namesakes_apart()
        return self.builder.finish()

    def _tell_namesakes_apart(self) -> None:
        """Two rows of one list are two people, so each gets an id: a federation's number, or else the row's."""
        players = self.builder.record.players
        namesakes: defaultdict[str, list[PlayerId]] = defaultdict(list)
        for number, player in players.items():
            namesakes[name_key(player.name)].append(number)
        for group in (group for group in namesakes.values() if len(group) > 1):
            official = {n: players[n].fide_id or players[n].egf_pin or players[n].aga_id for n in group}
            uses = Counter(official.values())
            for number, id in official.items():
                row = self.entries[number].number or number + 1
                players[number] = replace(players[number], id=id if id and uses[id] == 1 else f"#{row}")
            self.builder.note(Reason("entrants.namesakes", name=players[group[0]].name, count=len(group)))
