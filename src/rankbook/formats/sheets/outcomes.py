"""The result column of a games sheet, whose cells can depend on their row, on the header and on one another."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.dates import readings
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.grid import looked_up
from rankbook.formats.sheets.headers import Header, heading_key
from rankbook.model.games import UNPAIRED, Result
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason

# Results as people type them.


class ResultStyle(Enum):
    SCORE = auto()
    """`1-0` or `+/-`, whose sides may follow the order of the columns."""
    COLOUR = auto()
    B = auto()
    """Black in English, and Blanc in French."""
    JANUARY_2000 = auto()
    """What a spreadsheet makes of `1-0`, and in some countries of `0-1` too."""
    WORD = auto()


class Typed(NamedTuple):
    result: Result
    style: ResultStyle


OTHER_WAY = {
    Result.WHITE_WINS: Result.BLACK_WINS,
    Result.BLACK_WINS: Result.WHITE_WINS,
    Result.WHITE_BY_FORFEIT: Result.BLACK_BY_FORFEIT,
    Result.BLACK_BY_FORFEIT: Result.WHITE_BY_FORFEIT,
}

_SPELLINGS = {
    Result.WHITE_WINS: "1-0 1:0 1.0-0.0 01:00 1:00 01:00:00 1:00:00 1:00:00am",
    Result.BLACK_WINS: "0-1 0:1 0.0-1.0 00:01 0:01 00:01:00 0:01:00 12:01:00am",
    Result.WHITE_BY_FORFEIT: "+/- +- +:- +-- 1-0f 1-0ff 1f-0f 1-0(f) 1-0(forfeit) 1-0forfeit 1-f",
    Result.BLACK_BY_FORFEIT: "-/+ -+ -:+ --+ 0-1f 0-1ff 0f-1f 0-1(f) 0-1(forfeit) 0-1forfeit f-1",
    Result.DRAW: "1/2-1/2 1/2:1/2 1/2 0.5-0.5 0.5:0.5 .5-.5 0.5 = =-= d draw drawn tie jigo nul nulle partienulle "
    "égalité remis 和 和棋 和局 平 平局 持碁 무승부",
    Result.BOTH_LOSE: "-/- -:- 0-0 0:0 0f-0f 0-0f 0-0ff f-f bothlose doubleforfeit 双负 双方弃权",
    Result.BOTH_WIN: "+/+ +:+ bothwin 双胜",
    Result.UNFINISHED: "* ? unfinished notfinished pending ongoing adjourned void noresult 未完 未完成 "
    "tbc tba tbd tbp tobeplayed notplayedyet notyetplayed toplay postponed pp p-p adj a-a inprogress àjouer reporté",
    Result.BYE: "bye fullbye full-bye exempt 轮空 輪空",
    Result.HALF_BYE: "half-bye halfbye half_bye 1/2bye 1/2-bye half-pointbye halfpointbye",
    Result.ABSENT: "absent absence zero-bye zerobye 缺席 请假",
}
_KNOWN = {spelling: result for result, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SIGNS = str.maketrans({**dict.fromkeys("‐‑‒–—―", "-"), "⁄": "/", ",": ".", " ": None})
_COLOUR = re.compile(
    r"(?:(?P<white>white|w|blancs?|白[方棋]?|백)|(?P<black>black|noirs?|n|[黑黒][方棋]?|흑)|b)"
    r"(?:\+|(?:wins?|won|gagne(?:nt)?)(?:by|on|par)?|(?=.*[胜勝승]))?"
    r"(?:(?P<forfeit>f|forfeit|forfait|default|不战胜|不戦勝)"
    r"|r|res|resign|resignation|abandon|t|time|temps|[\d./]*(?:points?|pts?)?"
    r"|(?:中盘|中盤|中押し?|불계|[\d./]*[目子집]?半?)[胜勝승]ち?(?:[\d./又]+[目子]半?)?)"
)
_DEFAULT = re.compile(r"\(?(?:by)?(?:default(?:ed)?|def|dflt|forfeit|forfait|kampflos|ff|[dfk])\.?\)?")
_DEFAULTS = {
    spelling.replace("w", walkover): result
    for result, spellings in {
        Result.WHITE_BY_FORFEIT: "1-f 1-0f 1f-0 1f-0f w-f w-0",
        Result.BLACK_BY_FORFEIT: "f-1 0-1f 0f-1 0f-1f f-w 0-w",
        Result.BOTH_LOSE: "f-f 0-0f 0f-0f doublef",
    }.items()
    for spelling in spellings.split()
    for walkover in ("w/o", "wo")
}
"""With each word for a default made into f. The word stands for whoever failed to come."""
_JANUARY_2000 = re.compile(r"(jan[a-z]*\.?|0?1)[-/]?(20)?00|(20)?00[-/年]?(jan|0?1月?)")


@lru_cache(maxsize=4096)
def typed_result(cell: str) -> Typed | None:
    """None where the cell is no result, though it may yet be the winner's name."""
    written = cells.plain(cell).translate(_SIGNS).lstrip("'")
    if len(written) > 40:
        return None
    if result := _KNOWN.get(written.removesuffix(".")):
        return Typed(result, ResultStyle.SCORE if result in OTHER_WAY else ResultStyle.WORD)
    if default := _DEFAULTS.get(_DEFAULT.sub("f", written.replace("walkover", "wo"))):
        return Typed(default, ResultStyle.SCORE if default in OTHER_WAY else ResultStyle.WORD)
    if colour := _COLOUR.fullmatch(written):
        result = Result.BLACK_BY_FORFEIT if colour["forfeit"] else Result.BLACK_WINS
        style = ResultStyle.COLOUR if colour["white"] or colour["black"] else ResultStyle.B
        return Typed(OTHER_WAY[result] if colour["white"] else result, style)
    return _from_date(cell, written)


def _from_date(cell: str, written: str) -> Typed | None:
    """`1-0` becomes January 2000, and `1/2` the second of January or the first of February."""
    days = set()
    if is_date(cell):
        days = {moment.day.timetuple()[:3] for moment in readings(cell).values()}
    if days == {(2000, 1, 1)} or (_JANUARY_2000.fullmatch(written) and not written.isdecimal()):
        return Typed(Result.WHITE_WINS, ResultStyle.JANUARY_2000)
    halves = ("2-jan", "02-jan", "1-feb", "01-feb", "jan-02", "feb-01", "1月2日")
    if written in halves or (days and all(day[1:] in ((1, 2), (2, 1)) for day in days)):
        return Typed(Result.DRAW, ResultStyle.WORD)
    return None


def is_date(cell: str) -> bool:
    try:
        return bool(readings(cell))
    except ValueError:
        return False


# The result column of a games sheet, whose cells can depend on their row, on the header and on one another.


Outcome: TypeAlias = Result | Typed
"""A `Typed` stands in the column until `settled` can tell what it means."""

_ALONE = {
    Result.WHITE_WINS: Result.BYE,
    Result.WHITE_BY_FORFEIT: Result.BYE,
    Result.DRAW: Result.HALF_BYE,
    Result.BLACK_WINS: Result.ABSENT,
    Result.BLACK_BY_FORFEIT: Result.ABSENT,
    Result.BOTH_LOSE: Result.ABSENT,
}
_MOST_UNCHECKED_DATES = 3
_LONGEST_WORD = 10


class Outcomes:
    def __init__(self, header: Header, white: int, black: int, builder: RecordBuilder) -> None:
        self._builder = builder
        self._coloured = "white" in header.columns and "black" in header.columns
        self._black_first = self._coloured and black < white
        self._french = "blanc" in heading_key(header.cells[white])
        self._names_winner = "result" not in header.columns
        self._plain: dict[str, Outcome | None] = {}
        """The texts that mean one thing in any row with two players."""
        self._first: dict[ResultStyle, tuple[int, str]] = {}
        self._names: set[str] = set()
        self._initials: set[str] = set()
        self._black_score_typed = False
        self._unsettled = False

    def plain(self, column: Sequence[str]) -> tuple[Sequence[Outcome | None], bool]:
        """None for each cell that needs `of_row`, and whether there is any such."""
        try:
            return looked_up(column, self._plain), False
        except KeyError:
            return list(map(self._plain.get, column)), True

    def beware(self, name: str) -> bool:
        """Whether a new player's name is also a result, such as B or White, which each row must then decide."""
        if len(name) > _LONGEST_WORD or not name.isalpha() or typed_result(name) is None:
            return False
        self._names.add(name_key(name))
        self._plain = {}
        return True

    def of_row(self, cell: str, white: str, black: str, line: int) -> Outcome | None:
        """The result of a game between two players, or None after reporting why there is none."""
        if known := self._plain.get(cell):
            return known
        typed = self._read(cell)
        if typed is None and cell in (white, black) and white != black:
            return Result.WHITE_WINS if cell == white else Result.BLACK_WINS
        if (named := _named_winner(cell, white, black)) and typed and typed.result is not named:
            if not self._names_winner:
                return self._bad(Reason("sheet.result_or_name", text=cells.shown(cell)), line)
            typed = None
        if typed is None:
            return named or self._unknown(cell, line)
        if typed.result in UNPAIRED:
            return self._bad(Reason("sheet.bye_with_opponent", text=cells.shown(cell), white=white, black=black), line)
        outcome = self._meaning(typed, cell, line)
        if name_key(cells.text(cell)) not in self._names:
            self._plain[cell] = outcome
        return outcome

    def alone(self, cell: str, name: str, *, is_white: bool, line: int) -> Result | None:
        """The result of a row with one player."""
        if cells.is_blank(cell) or _named_winner(cell, name, "") or cells.plain(cell) in ("1", "1.0", "+"):
            return Result.BYE
        if cells.plain(cell) in ("0", "0.0"):
            return Result.ABSENT
        if (typed := self._read(cell)) is None:
            return self._unknown(cell, line)
        outcome = self._meaning(typed, cell, line)
        result = outcome.result if isinstance(outcome, Typed) else outcome
        if typed.style is ResultStyle.B and isinstance(outcome, Typed):
            return Result.BYE
        if result in UNPAIRED:
            return result
        return _ALONE.get(result if is_white else OTHER_WAY.get(result, result), Result.BYE)

    def winner(self, cell: str, white: str, black: str) -> Result | None:
        """What a winner's cell says beside a result, where it plainly says anything."""
        typed = self._read(cell)
        plain = typed and (typed.style is ResultStyle.COLOUR or (typed.style is ResultStyle.B and not self._french))
        return _named_winner(cell, white, black) or (typed.result if typed and plain else None)

    def is_whole(self, cell: str) -> bool:
        """Whether the cell is a result and cannot be a margin, as 0.5 can."""
        return self._read(cell) is not None and cells.plain(cell) not in ("0.5", "0,5", "1/2", "1⁄2")

    def says_unpaired(self, cell: str) -> bool:
        typed = self._read(cell)
        return typed is not None and typed.result in UNPAIRED

    def settled(self, column: Sequence[Outcome]) -> list[Result] | None:
        """The column with every stand-in replaced, or None where it has none."""
        options = self._builder.source.options
        scored = self._first.get(ResultStyle.SCORE) or self._first.get(ResultStyle.JANUARY_2000)
        if scored and self._black_first and not options.one_nil:
            self._builder.problem(Reason("sheet.one_nil_ambiguous", text=scored[1]), scored[0])
        if not self._unsettled:
            return None
        if (dated := self._first.get(ResultStyle.JANUARY_2000)) is not None:
            count = sum(isinstance(one, Typed) and one.style is ResultStyle.JANUARY_2000 for one in column)
            if self._black_score_typed or count <= _MOST_UNCHECKED_DATES:
                self._builder.note(Reason("sheet.result_was_date", text=dated[1], count=count), dated[0])
            else:
                self._builder.problem(Reason("sheet.result_is_date", text=dated[1]), dated[0])
        b_is_white = "n" in self._initials
        if (b := self._first.get(ResultStyle.B)) and self._french and b_is_white == ("w" in self._initials):
            self._builder.problem(Reason("sheet.b_ambiguous", text=b[1]), b[0])
        turned = {ResultStyle.B: b_is_white, ResultStyle.JANUARY_2000: False}
        return [
            (OTHER_WAY[one.result] if turned[one.style] else one.result) if isinstance(one, Typed) else one
            for one in column
        ]

    def _read(self, cell: str) -> Typed | None:
        typed = typed_result(cell)
        if typed and not self._coloured and typed.style in (ResultStyle.B, ResultStyle.COLOUR):
            return None
        if typed and not self._french and cells.plain(cell) == "n":
            return None
        return typed

    def _meaning(self, typed: Typed, cell: str, line: int) -> Outcome:
        result, style = typed
        if style not in self._first:
            self._first[style] = (line, cells.shown(cell))
        if style is ResultStyle.COLOUR and not (word := cells.plain(cell))[1:2].isalpha():
            self._initials.add(word[0])
        elif style is ResultStyle.SCORE and result is Result.BLACK_WINS:
            self._black_score_typed = True
        by_columns = self._black_first and self._builder.source.options.one_nil == "black"
        if style in (ResultStyle.SCORE, ResultStyle.JANUARY_2000) and by_columns:
            result = OTHER_WAY[result]
        if style is ResultStyle.JANUARY_2000 or (style is ResultStyle.B and self._french):
            self._unsettled = True
            return Typed(result, style)
        return result

    def _unknown(self, cell: str, line: int) -> Result | None:
        text = cells.shown(cell)
        if is_date(cell):
            return self._bad(Reason("sheet.result_is_date", text=text), line)
        return self._bad(Reason("sheet.unknown_result", text=text), line)

    def _bad(self, reason: Reason, line: int) -> Result | None:
        self._builder.problem(reason, line)
        return None


def _named_winner(cell: str, white: str, black: str) -> Result | None:
    winner = name_key(cells.text(cell))
    if winner and winner == name_key(white):
        return Result.WHITE_WINS
    return Result.BLACK_WINS if winner and winner == name_key(black) else None
