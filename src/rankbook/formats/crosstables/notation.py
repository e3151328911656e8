"""What one cell of a cross table says."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rankbook.formats.entrants import HalfResult
from rankbook.formats.go.egd import CELL
from rankbook.formats.sheets import cells
from rankbook.model.games import Result

_POINTS = {"1": HalfResult.WON, "½": HalfResult.DREW, "=": HalfResult.DREW, "0": HalfResult.LOST}
_LETTERS = {"w": HalfResult.WON, "d": HalfResult.DREW, "l": HalfResult.LOST}
_FORFEITS = {"+": HalfResult.WON_BY_FORFEIT, "-": HalfResult.LOST_BY_FORFEIT}
_SIGNS = {"+": HalfResult.WON, "=": HalfResult.DREW, "-": HalfResult.LOST}
_WORDS = {
    **dict.fromkeys("胜勝○〇◯승", HalfResult.WON),
    **dict.fromkeys("和平△", HalfResult.DREW),
    **dict.fromkeys("负負×●패", HalfResult.LOST),
}
_COLOUR = "wbsznбч"
"""The initials of white and black in English, German, Dutch, the Romance languages and Russian."""
_CHESS = re.compile(rf"(?P<opponent>[0-9]{{1,5}})(?P<colour>[{_COLOUR}])(?P<mark>[-+10½=*?]?)(?P<forfeit>[fk]?)")
_SWISS_PERFECT = re.compile(r"(?P<opponent>[0-9]{0,5}):(?P<mark>[-+=wdl]?)")
_SIGN_FIRST = re.compile(rf"(?P<mark>[-+=])(?P<before>[{_COLOUR}]?)(?P<opponent>[0-9]{{1,5}})/?(?P<after>[{_COLOUR}]?)")
_POINTS_FIRST = re.compile(
    r"(?P<points>[10]|1[⁄/]2|0?[.,]5)(?P<forfeit>f?) (?P<before>[wb]?) ?"
    r"(?:(?P<opponent>[0-9]{1,5})|bye|-+) ?(?P<after>[wb]?)"
)
"""Vega's, which has only a space between the points and the opponent."""
_SIGNED_FORFEIT = re.compile(r"(?P<mark>[-+])f(?P<opponent>[0-9]{1,5})")
_LETTER_FIRST = re.compile(r"(?P<mark>[wdlxf])(?P<opponent>[0-9]{1,5})(?:\(?(?P<colour>[wb])\)?)?")
_WORD_LAST = re.compile(rf"(?P<opponent>[0-9]{{1,5}})(?P<mark>[{''.join(_WORDS)}])")
_HALF = re.compile(r"1[⁄/]2|(?<![0-9])0?[.,]50?$")
_UNPAIRED = {
    **dict.fromkeys(("bye", "free", "+", "+bye", "b", "x", "exempt", "exe", "spielfrei", "轮空", "輪空"), Result.BYE),
    **dict.fromkeys(("½", "-½", "=", "h", "halfbye", "half-bye", "½bye", "=bye"), Result.HALF_BYE),
    **dict.fromkeys(
        ("", "0", "-0", "-", "--", "---", "u", "z", "f", "-bye", "absent", "abs", "缺席", "请假"), Result.ABSENT
    ),
}
_LONGEST = 40


class OpponentCell(NamedTuple):
    """A cell that names an opponent, who is 0 in a bye or an absence."""

    opponent: int
    outcome: HalfResult
    colour: str = ""
    """As written."""
    stones: int | None = None
    style: str = "go"


@lru_cache(maxsize=65_536)
def compact(cell: str) -> str:
    """In lower case, without spaces, and with one way to write a half, a dash or a whole number."""
    text = re.sub("[‐‑‒–—―]", "-", cells.plain(cell[: 10 * _LONGEST]).lstrip("'").replace(" ", ""))
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", _HALF.sub("½", text))


@lru_cache(maxsize=65_536)
def pairing(cell: str) -> OpponentCell | None:
    """`-1` is left out: it is a bye unless the table puts signs first."""
    text = compact(cell)
    if vega := _POINTS_FIRST.fullmatch(cells.plain(cell[:_LONGEST])):
        points = compact(vega["points"])
        outcome = _FORFEITS["+" if points == "1" else "-"] if vega["forfeit"] else _POINTS[points]
        return OpponentCell(int(vega["opponent"] or 0), outcome, vega["before"] or vega["after"], style="chess")
    if forfeit := _SIGNED_FORFEIT.fullmatch(text):
        return OpponentCell(int(forfeit["opponent"]), _FORFEITS[forfeit["mark"]], style="sign first")
    if go := CELL.fullmatch(text):
        outcome = (go["forfeit"] and _FORFEITS.get(go["mark"])) or _SIGNS.get(go["mark"], HalfResult.OPEN)
        return OpponentCell(
            int(go["opponent"]), outcome, go["colour"].strip("?"), int(go["stones"]) if go["stones"] else None
        )
    if chess := _CHESS.fullmatch(text):
        mark = {"1": "+", "0": "-"}.get(chess["mark"], chess["mark"]) if chess["forfeit"] else chess["mark"]
        outcome = (_POINTS | _FORFEITS).get(mark, HalfResult.OPEN)
        return OpponentCell(int(chess["opponent"]), outcome, chess["colour"], style="chess")
    if perfect := _SWISS_PERFECT.fullmatch(text):
        outcome = (_LETTERS | _POINTS | _FORFEITS).get(perfect["mark"], HalfResult.OPEN)
        return OpponentCell(int(perfect["opponent"] or 0), outcome, style="chess")
    if text not in ("-1", "-0") and (signed := _SIGN_FIRST.fullmatch(text)):
        colour = signed["before"] or signed["after"]
        return OpponentCell(int(signed["opponent"]), _SIGNS[signed["mark"]], colour, style="sign first")
    if letter := _LETTER_FIRST.fullmatch(text):
        outcome = (_LETTERS | {"x": HalfResult.WON_BY_FORFEIT, "f": HalfResult.LOST_BY_FORFEIT})[letter["mark"]]
        return OpponentCell(int(letter["opponent"]), outcome, letter["colour"] or "", style="letter first")
    if word := _WORD_LAST.fullmatch(text):
        return OpponentCell(int(word["opponent"]), _WORDS[word["mark"]])
    return None


def names_opponent(cell: str) -> bool:
    found = pairing(cell)
    return bool(found and found.opponent)


def is_round_cell(cell: str) -> bool:
    return bool(pairing(cell)) or compact(cell) in ("-1", "1") or compact(cell).rstrip("-") in _UNPAIRED


class Notation:
    """The cells whose meaning depends on how the rest of their table is written."""

    def __init__(self, table: Iterable[str]) -> None:
        found = [one for one in map(pairing, set(table)) if one and one.opponent]
        self.styles = {one.style for one in found}
        colours = {one.colour for one in found}
        self._white = {"w", "б"} | ({"b"} if "n" in colours and "w" not in colours else set())

    def read(self, cell: str) -> OpponentCell | Result | None:
        """A game, with `w` or `b` as its colour; a round without one; or None for what is neither."""
        text, found = compact(cell), pairing(cell)
        if found and found.opponent:
            return found._replace(colour=found.colour and ("w" if found.colour in self._white else "b"))
        if found:
            won = found.outcome in (HalfResult.WON, HalfResult.WON_BY_FORFEIT)
            return Result.BYE if won else Result.HALF_BYE if found.outcome is HalfResult.DREW else Result.ABSENT
        if text == "-1" and "sign first" in self.styles:
            return OpponentCell(1, HalfResult.LOST)
        if text in ("-1", "1"):
            return Result.BYE if "chess" in self.styles else None
        return _UNPAIRED.get(text.rstrip("-"))


@lru_cache(maxsize=1024)
def grid_outcomes(cell: str, *, signs_are_forfeits: bool = False) -> tuple[HalfResult, ...] | None:
    """One for each time that the two players met."""
    marks = _POINTS | _LETTERS | _WORDS | (_FORFEITS if signs_are_forfeits else _SIGNS)
    text = "".join(map(compact, cell[:_LONGEST].split()))
    text = {"win": "1", "won": "1", "draw": "½", "jigo": "½", "loss": "0", "lost": "0"}.get(text, text)
    return tuple(marks[mark] for mark in text) if all(mark in marks for mark in text) else None


def is_diagonal(cell: str) -> bool:
    """Where a player's row crosses their own column."""
    return not compact(cell).strip("*x×\\/-#•·■█.")
