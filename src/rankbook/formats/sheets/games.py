"""The games sheet, read a block of rows at a time into columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count
from operator import not_
from typing import Any

from rankbook.formats.builder import RecordBuilder, is_dummy
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.cells import BadCell, Converter
from rankbook.formats.sheets.date_column import DateColumn
from rankbook.formats.sheets.grid import Block, Sheet
from rankbook.formats.sheets.headers import Header, heading_key
from rankbook.formats.sheets.outcomes import Outcome, Outcomes, ResultStyle, typed_result
from rankbook.model.events import Event
from rankbook.model.games import POINTS, UNPAIRED, EventId, Game, Kind, Result, any_same
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, some
from rankbook.model.record import Record

# What a games sheet may say, but is more often a slip.


_MOST_GAMES = 100_000
"""A longer sheet was not typed by hand."""


def doubts(record: Record) -> list[Reason]:
    games = record.games
    if not games.has("round") or len(games) > _MOST_GAMES:
        return []
    found = []
    columns = [games.column(name) for name in ("event", "round", "date", "white", "black", "result")]
    rounds = Counter(zip(*columns[:2], strict=True))
    numbered = {event for event, round in rounds if round is not None}
    if count := sum(rounds[event, None] for event in numbered):
        found.append(Reason("sheet.no_round", count=count))
    twice = [
        Reason("sheet.pairing", white=record.players[white].name, black=record.players[black].name, round=round)
        for (_, round, _, white, black, result), count in Counter(zip(*columns, strict=True)).items()
        if count > 1 and round is not None and result not in UNPAIRED
    ]
    return [*found, Reason("sheet.game_twice", games=some(twice))] if twice else found


# The games sheet, read a block of rows at a time into columns.


_SIDES = (("white", "black"), ("first", "second"), ("winner", "loser"))
_ROUND = re.compile(r"(?:round|ronde|rd|r|table|board|#|第)?[ .]*(.*?) ?(?:st|nd|rd|th|轮|輪|局|台|\.)?(?: round)?")
_KINDS = {"rated": Kind.NORMAL, "normal": Kind.NORMAL, "unrated": Kind.FREE, "friendly": Kind.FREE, "rengo": Kind.PAIR}
_ID_MARK = "\ud800"
"""Joins a name and an id. No text that was read from a file has a lone surrogate."""
_SCORE_SIGN = re.compile(r"[+½=*]|\d ?[-–:/]")
_NO_OPPONENT = frozenset({"absent", "n/a", "none", "no game", "nobody", "缺席"})


def _numbered(column: str, cell: str) -> int | None:
    labelled = _ROUND.fullmatch(cells.plain(cell))
    return cells.whole_number(column, 99_999, labelled[1] if labelled and labelled[1][:1].isdecimal() else cell)


def _table(cell: str) -> int | None:
    """Nothing depends on it, so a label that is not one number is passed over."""
    numbered = re.fullmatch(r"\D*(\d{1,6})\D*", cells.identifier(cell))
    return int(numbered[1]) if numbered else None


def _handicap(cell: str) -> int | None:
    if (word := cells.plain(cell)) in ("even", "分先", "让先"):
        return int(word == "让先")
    stones = re.fullmatch(r"[h让]?(\d+) ?(?:h|子|stones?|pierres?)?", word)
    return cells.whole_number("handicap", 99, stones[1] if stones else cell)


def _size(cell: str) -> int | None:
    square = re.fullmatch(r"(\d+) ?(?:[x×*] ?\1|路)", cells.plain(cell))
    return cells.whole_number("size", 99, square[1] if square else cell)


def _kind(cell: str) -> Kind:
    word = "" if cells.is_blank(cell) else cells.plain(cell)
    try:
        return _KINDS[word] if word in _KINDS else Kind(word)
    except ValueError:
        raise BadCell(Reason("sheet.unknown_kind", text=cells.shown(cell))) from None


_FIELDS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "round": ("round", partial(_numbered, "round")),
    "table": ("table", _table),
    "handicap": ("handicap", _handicap),
    "komi": ("komi", partial(cells.number, "komi", -999, 999)),
    "size": ("size", _size),
    "moves": ("moves", partial(cells.whole_number, "moves", 99_999)),
    "time_control": ("time_control", cells.text),
    "kind": ("kind", _kind),
    "white_rank": ("white_rank", cells.rank),
    "black_rank": ("black_rank", cells.rank),
    "colours": ("colours_known", lambda cell: cells.plain(cell) != "unknown"),
    "requested": ("requested", partial(cells.flag, "requested")),
}
"""Each simple column's field of `Game`, and how its cells are read."""


def read_games(sheet: Sheet, header: Header, builder: RecordBuilder, event_name: str) -> None:
    reader = _GamesReader(header, builder, event_name)
    for block in sheet.blocks(header, builder):
        reader.read(block)
    reader.finish()


class _GamesReader:
    def __init__(self, header: Header, builder: RecordBuilder, event_name: str) -> None:
        self.header, self.builder, self.event_name = header, builder, event_name
        at = self.at = header.columns
        self.sides = next(pair for pair in _SIDES if at.keys() >= set(pair))
        self.white, self.black = at[self.sides[0]], at[self.sides[1]]
        self.result = at["winner"] if self.sides[0] == "winner" or "result" not in at else at["result"]
        self.outcomes = Outcomes(header, self.white, self.black, builder)
        self.players: Converter[PlayerId] = Converter(self._player, builder)
        self.event_ids: dict[str, EventId] = {}
        self.events: Converter[EventId] = Converter(self._event, builder)
        self.dates = DateColumn(builder)
        self.fields = {
            field: (at[name], Converter(read, builder)) for name, (field, read) in _FIELDS.items() if name in at
        }
        self.has_nobody = self.name_is_result = self.has_unnamed_event = False
        self.skipped: list[int] = []
        self.no_result: list[int] = []
        self.no_opponent: list[int] = []

    def read(self, block: Block) -> None:
        has_both = self.at.get("winner", self.result) != self.result
        if has_both:  # beside a winner, the result may be only a margin
            pairs = zip(block.columns[self.result], block.columns[self.at["winner"]], strict=True)
            said = [
                winner if winner.strip() and not self.outcomes.is_whole(result) else result for result, winner in pairs
            ]
            block = Block(block.lines, {**block.columns, self.result: said})
        results, irregular = self.outcomes.plain(block.columns[self.result])
        if irregular:
            kept = [bool(result) or self._is_game(block, row) for row, result in enumerate(results)]
            if not all(kept):
                block, results = block.only(kept), list(compress(results, kept))
        whites, blacks = self._sides(block)
        if self.name_is_result:
            (results, irregular), self.name_is_result = self.outcomes.plain(block.columns[self.result]), False
        columns: dict[str, Any] = {"white": whites, "black": blacks, "result": results}
        for field, (index, converter) in self.fields.items():
            values = converter.coded(block.columns[index], block.lines)
            if values.count(Game._field_defaults[field]) < len(values):
                columns[field] = values
        if "event" in self.at:
            columns["event"] = self.events.coded(block.columns[self.at["event"]], block.lines)
        if self.sides[0] != "white":
            columns["colours_known"] = [False] * len(results)
        self._read_dates(block, columns)
        odd = set(compress(count(), map(not_, results)) if irregular else ())
        if any_same(whites, blacks) or (self.has_nobody and (NOBODY in whites or NOBODY in blacks)):
            odd.update(row for row, pair in enumerate(zip(whites, blacks, strict=True)) if _is_odd(*pair))
        if odd:
            columns = {field: list(values) for field, values in columns.items()}
        for row in sorted(odd):
            columns["result"][row] = self._outcome(block, row, columns)
        if has_both:
            self._check_winners(block, columns)
        self.builder.add_games(columns)

    def finish(self) -> None:
        games = self.builder.record.games
        if results := self.outcomes.settled(games.column("result")):
            games.set_column("result", results)
        if games.has("date"):
            days: Any = games.column("date")
            games.set_column("date", self.dates.settled(days))
        self.builder.note_scale(cell for field, (_, one) in self.fields.items() if "rank" in field for cell in one)
        if self.has_unnamed_event and len(self.event_ids) > 1:
            self.builder.note(Reason("sheet.no_event", name=self.event_name))
        for doubt in () if self.builder.problems else doubts(self.builder.record):
            self.builder.note(doubt)
        if games and not self.event_ids:
            self._event("")
        if self.skipped and not games and not self.builder.problems:
            self.builder.problem(Reason("sheet.no_game_read"), self.header.line)
        if lines := self.skipped:
            self.builder.note(Reason("sheet.rows_skipped", lines=some(lines), count=len(lines)))
        if lines := self.no_result:
            self.builder.note(Reason("sheet.no_result", lines=some(lines), count=len(lines)))
        if lines := self.no_opponent:
            self.builder.note(Reason("sheet.no_opponent", lines=some(lines), count=len(lines)))

    def _check_winners(self, block: Block, columns: dict[str, list[Any]]) -> None:
        players, written = self.builder.record.players, (block.columns[at] for at in (self.result, self.at["winner"]))
        rows = zip(block.lines, *written, columns["white"], columns["black"], columns["result"], strict=True)
        for line, cell, winner, white, black, result in rows:
            if cell != winner and white in players and black in players and isinstance(result, Result):
                said = self.outcomes.winner(winner, players[white].name, players[black].name)
                if said and POINTS[said] != POINTS[result]:
                    reason = Reason("sheet.winner_differs", text=cells.shown(cell), winner=cells.shown(winner))
                    self.builder.problem(reason, line)

    def _is_game(self, block: Block, row: int) -> bool:
        """Not an empty row, the header again, or a subtitle or footer."""
        white, black, result = (block.columns[index][row] for index in (self.white, self.black, self.result))
        if white.strip() and black.strip():
            headings = self.header.cells[self.white], self.header.cells[self.black]
            return heading_key(white) != heading_key(headings[0]) or heading_key(black) != heading_key(headings[1])
        filled = [cell for cell in block.row(row) if cells.text(cell)]
        is_sum = bool(filled) and cells.plain(filled[0]).rstrip(": ") in cells.TOTALS
        if len(filled) > 1 and cells.text(white + black + result) and not is_sum:
            return True
        if filled:
            self.skipped.append(block.lines[row])
        return False

    def _sides(self, block: Block) -> tuple[Sequence[PlayerId | None], Sequence[PlayerId | None]]:
        sides = []
        for index, id_column in ((self.white, "white_id"), (self.black, "black_id")):
            names: Sequence[str] = block.columns[index]
            if id_column in self.at and any(ids := block.columns[self.at[id_column]]):
                names = list(map(f"{{}}{_ID_MARK}{{}}".format, names, ids))
            sides.append(names)
        if not self.players:  # so that a small file lists its players as they appear
            for white, black in zip(*sides, strict=True):
                self.players[white], self.players[black]
        return self.players.coded(sides[0], block.lines), self.players.coded(sides[1], block.lines)

    def _player(self, cell: str) -> PlayerId:
        written, _, id = cell.partition(_ID_MARK)
        name = cells.name(written)
        if is_dummy(name) or (name.lower() in _NO_OPPONENT and cells.is_blank(id)) or not name.strip("-–— "):
            self.has_nobody = True
            return NOBODY
        if _SCORE_SIGN.search(name) and typed_result(name):
            raise BadCell(Reason("sheet.result_as_name", text=cells.shown(name)))
        self.name_is_result |= self.outcomes.beware(name)
        return self.builder.player(name, id and cells.identifier(cells.without_error(id)))

    def _event(self, cell: str) -> EventId:
        name = cells.text(cells.without_error(cell)) or self.event_name
        self.has_unnamed_event |= not cells.text(cell)
        if (key := name_key(name)) not in self.event_ids:
            self.event_ids[key] = self.builder.add_event(Event(name))
        return self.event_ids[key]

    def _read_dates(self, block: Block, columns: dict[str, Sequence[Any]]) -> None:
        written = self.dates.written(block, self.at)
        if written is not None:
            columns["date"] = self.dates.days(written, block.lines)
            if self.dates.has_times:
                columns["time"] = self.dates.times(written, block.lines)

    def _outcome(self, block: Block, row: int, columns: dict[str, list[Any]]) -> Outcome | None:
        """The result of a row that is more than two players and a plain result."""
        white, black, line = columns["white"][row], columns["black"][row], block.lines[row]
        cell, players = block.columns[self.result][row], self.builder.record.players
        if white is None or black is None:
            return None
        if white == black:
            same = Reason("sheet.no_players") if white == NOBODY else Reason("file.self_play", name=players[white].name)
            self.builder.problem(same, line)
            return None
        if NOBODY in (white, black):
            return self._alone(block, row, columns)
        if cells.is_blank(cell):
            typed = typed_result(name := players[black].name)
            if typed and (not name.isascii() or (typed.style is ResultStyle.WORD and len(name) > 3)):
                self.builder.problem(Reason("sheet.result_as_name", text=name), line)
            self.no_result.append(line)
            return Result.UNFINISHED
        return self.outcomes.of_row(cell, players[white].name, players[black].name, line)

    def _alone(self, block: Block, row: int, columns: dict[str, list[Any]]) -> Result | None:
        cell, line = block.columns[self.result][row], block.lines[row]
        is_white = columns["black"][row] == NOBODY
        if not is_white:
            columns["white"][row], columns["black"][row] = columns["black"][row], NOBODY
            if "black_rank" in columns:
                ranks = columns.setdefault("white_rank", [None] * len(block.lines))
                ranks[row], columns["black_rank"][row] = columns["black_rank"][row], None
        name = self.builder.record.players[columns["white"][row]].name
        opponent = cells.plain(block.columns[self.black if is_white else self.white][row])
        if not opponent or opponent in _NO_OPPONENT:
            if cells.is_blank(cell):
                self.builder.problem(Reason("sheet.opponent_missing", name=name), line)
                return None
            if not self.outcomes.says_unpaired(cell):
                self.no_opponent.append(line)
        return self.outcomes.alone(cell, name, is_white=is_white, line=line)


def _is_odd(white: PlayerId | None, black: PlayerId | None) -> bool:
    return white == black or NOBODY in (white, black)
