"""What the readers of tournament files share: fields, the numbered list of players, and games shown twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from rankbook.formats.builder import RecordBuilder, is_dummy
from rankbook.formats.dates import AmbiguousDate, Order, parse_date
from rankbook.formats.limits import LONGEST_CELL
from rankbook.model.events import Entry, Event
from rankbook.model.games import UNDATED, Game, Kind, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

# The numbers and ranks in a tournament file's fields. A field that cannot be read is a problem of that file.


T = TypeVar("T")
MOST_ROUNDS = 999
MOST_CELLS = 1_000_000
"""Players times rounds, in one event's table."""
_NUMBER = re.compile(r"[-+]?(\d{1,15}([.,]\d{0,20})?|[.,]\d{1,20})")


def number_in(text: str) -> float | None:
    """A plain decimal, with a point or a comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def rank_in(text: str) -> Rank | None:
    try:
        return Rank.parse(text[:40])
    except ValueError:
        return None


def numbered_lines(builder: RecordBuilder, declared: str | None = None) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without their trailing spaces or DOS's end-of-file mark."""
    line = 1
    for piece in builder.source.pieces(declared):
        position = 0
        for match in re.finditer(r".+", piece):
            line += piece.count("\n", position, match.start())
            position = match.end()
            if position - match.start() > LONGEST_CELL:
                raise builder.refusal(Reason("entrants.line_too_long", most=LONGEST_CELL), line)
            if content := match[0].rstrip("\x1a").rstrip():
                yield line, content
        line += piece.count("\n", position)


def check_size(builder: RecordBuilder, cells: int, line: int | None = None) -> None:
    if cells > MOST_CELLS:
        raise builder.refusal(Reason("entrants.too_large", most=MOST_CELLS), line)


class Fields:
    """The named values of one element or line. Each method gives its default for a blank or a faulty value."""

    def __init__(self, builder: RecordBuilder, values: Mapping[str, object], line: int | None = None) -> None:
        self.builder = builder
        self.values = values
        self.line = line

    def text(self, name: str) -> str:
        value = self.values.get(name)
        return "" if value is None or isinstance(value, list | dict) else " ".join(str(value).split())

    def flag(self, name: str, default: bool) -> bool:
        return self.choice(name, {"TRUE": True, "FALSE": False}, default)

    def number(self, name: str, default: T) -> float | T:
        text = self.text(name)
        if (number := number_in(text)) is None and text:
            self._fault(Reason("entrants.not_a_number", field=name, text=text[:40]))
        return default if number is None else number

    def whole(self, name: str, default: T, least: int = 0, most: int = 999_999) -> int | T:
        number = number_in(text := self.text(name))
        if number is not None and number.is_integer() and least <= number <= most:
            return int(number)
        if text:
            self._fault(Reason("entrants.not_whole", field=name, text=text[:40], least=least, most=most))
        return default

    def rank(self, name: str, default: T) -> Rank | T:
        text = self.text(name)
        if (rank := rank_in(text)) is None and text:
            self._fault(Reason("entrants.not_a_rank", text=text[:40]))
        self.builder.note_scale([text], self.line)
        return rank or default

    def choice(self, name: str, choices: Mapping[str, T], default: T) -> T:
        """By upper-case keys."""
        text = self.text(name)
        if text and text.upper() not in choices:
            self._fault(Reason("entrants.not_a_choice", field=name, text=text[:40], choices=tuple(choices)))
        return choices.get(text.upper(), default)

    def day(self, name: str, order: Order | None = None) -> date | None:
        """An event can do without its date, so a doubtful one earns only a note. `order` is the format's own."""
        if text := self.text(name):
            try:
                return parse_date(text, self.builder.source.options.dates or order)
            except AmbiguousDate:
                day = parse_date(text, "dmy")
                self.builder.note(Reason("entrants.day_first", text=text[:40], day=day), self.line)
                return day
            except ValueError:
                self.builder.note(Reason("entrants.not_a_date", text=text[:40]), self.line)
        return None

    def _fault(self, reason: Reason) -> None:
        self.builder.problem(reason, self.line)


# A tournament file's numbered list of players, and the games among them.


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


# Tables that show each game twice, once in each player's row.


class HalfResult(Enum):
    WON = auto()
    DREW = auto()
    LOST = auto()
    WON_BY_FORFEIT = auto()
    LOST_BY_FORFEIT = auto()
    OPEN = auto()


OUTCOMES: Mapping[Result, tuple[HalfResult, HalfResult]] = {
    Result.WHITE_WINS: (HalfResult.WON, HalfResult.LOST),
    Result.BLACK_WINS: (HalfResult.LOST, HalfResult.WON),
    Result.DRAW: (HalfResult.DREW, HalfResult.DREW),
    Result.WHITE_BY_FORFEIT: (HalfResult.WON_BY_FORFEIT, HalfResult.LOST_BY_FORFEIT),
    Result.BLACK_BY_FORFEIT: (HalfResult.LOST_BY_FORFEIT, HalfResult.WON_BY_FORFEIT),
    Result.BOTH_LOSE: (HalfResult.LOST_BY_FORFEIT, HalfResult.LOST_BY_FORFEIT),
    Result.BOTH_WIN: (HalfResult.WON_BY_FORFEIT, HalfResult.WON_BY_FORFEIT),
    Result.UNFINISHED: (HalfResult.OPEN, HalfResult.OPEN),
}
"""White's and Black's."""
RESULTS = {outcomes: result for result, outcomes in OUTCOMES.items()} | {
    (HalfResult.LOST, HalfResult.LOST): Result.BOTH_LOSE
}
_AGAINST_DUMMY = {
    HalfResult.DREW: Result.HALF_BYE,
    HalfResult.LOST: Result.ABSENT,
    HalfResult.LOST_BY_FORFEIT: Result.ABSENT,
}


class Half(NamedTuple):
    """One player's cell for a round in which they had an opponent."""

    opponent: int
    colour: str
    """`w`, `b`, or empty."""
    outcome: HalfResult
    written: str
    line: int
    handicap: int | None = None
    kind: Kind = Kind.NORMAL


def join_halves(
    entrants: Entrants,
    round: int,
    halves: Mapping[int, Half],
    results: Mapping[tuple[HalfResult, HalfResult], Result] = RESULTS,
) -> None:
    """Adds one round's games from its cells, by row. Where no cell gives a colour, the lower number takes White."""
    for row, half in halves.items():
        player, opponent = entrants.ids.get(row, NOBODY), entrants.find(half.opponent, half.line)
        if player == NOBODY or opponent is None:
            continue
        other = halves.get(half.opponent)
        if opponent == NOBODY:
            entrants.add_game(Game(player, NOBODY, _AGAINST_DUMMY.get(half.outcome, Result.BYE), round=round))
        elif other is None or other.opponent != row:
            names = {"name": entrants.name(row), "opponent": entrants.name(half.opponent)}
            entrants.builder.problem(Reason("entrants.one_sided", round=round, **names), half.line)
        elif row <= half.opponent:
            _join(entrants, round, half, other, results)


def _join(
    entrants: Entrants, round: int, first: Half, second: Half, results: Mapping[tuple[HalfResult, HalfResult], Result]
) -> None:
    white, black = (second, first) if first.colour == "b" or second.colour == "w" else (first, second)
    result = results.get((white.outcome, black.outcome))
    handicaps = {white.handicap, black.handicap} - {None}
    same_colour = white.colour == black.colour != "" and white.outcome in (
        HalfResult.WON,
        HalfResult.DREW,
        HalfResult.LOST,
    )
    if result is None or len(handicaps) > 1 or same_colour:
        names = {"name": entrants.name(second.opponent), "opponent": entrants.name(first.opponent)}
        cells = {"cell": first.written, "other_cell": second.written}
        entrants.builder.problem(Reason("entrants.disagree", round=round, **names, **cells), first.line)
        return
    game = Game(
        entrants.ids[black.opponent],
        entrants.ids[white.opponent],
        result,
        round=round,
        handicap=handicaps.pop() if handicaps else None,
        kind=white.kind or black.kind,
        colours_known=white.colour != black.colour,
    )
    entrants.add_game(game, first.line)
