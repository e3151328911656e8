"""Results as people type them."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from rankbook.formats.dates import readings
from rankbook.formats.sheets import cells
from rankbook.model.games import Result


class Style(Enum):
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
    style: Style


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
        return Typed(result, Style.SCORE if result in OTHER_WAY else Style.WORD)
    if default := _DEFAULTS.get(_DEFAULT.sub("f", written.replace("walkover", "wo"))):
        return Typed(default, Style.SCORE if default in OTHER_WAY else Style.WORD)
    if colour := _COLOUR.fullmatch(written):
        result = Result.BLACK_BY_FORFEIT if colour["forfeit"] else Result.BLACK_WINS
        style = Style.COLOUR if colour["white"] or colour["black"] else Style.B
        return Typed(OTHER_WAY[result] if colour["white"] else result, style)
    return _from_date(cell, written)


def _from_date(cell: str, written: str) -> Typed | None:
    """`1-0` becomes January 2000, and `1/2` the second of January or the first of February."""
    days = set()
    if is_date(cell):
        days = {moment.day.timetuple()[:3] for moment in readings(cell).values()}
    if days == {(2000, 1, 1)} or (_JANUARY_2000.fullmatch(written) and not written.isdecimal()):
        return Typed(Result.WHITE_WINS, Style.JANUARY_2000)
    halves = ("2-jan", "02-jan", "1-feb", "01-feb", "jan-02", "feb-01", "1月2日")
    if written in halves or (days and all(day[1:] in ((1, 2), (2, 1)) for day in days)):
        return Typed(Result.DRAW, Style.WORD)
    return None


def is_date(cell: str) -> bool:
    try:
        return bool(readings(cell))
    except ValueError:
        return False
