"""Go ranks."""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

WEAKEST_KYU = 50
STRONGEST_DAN = 9


class Grade(StrEnum):
    KYU = "k"
    DAN = "d"
    PRO = "p"
    BEGINNER = "BC"


@dataclass(frozen=True, slots=True)
class Rank:
    """A rank as it is written: `15k`, `3d+`, `3d?`, `15k*`, `9p` or `BC`. Compare strength by `level`."""

    grade: Grade
    number: int = 0
    mark: str = ""
    """`+` strong, `?` provisional, `*` of a server's old system, or nothing."""

    @property
    def level(self) -> int:
        """One step for each rank: 1k is -1 and 1d is 0. Professionals count as 9d, the beginners' class as 30k."""
        if self.grade is Grade.KYU:
            return -self.number
        if self.grade is Grade.DAN:
            return self.number - 1
        return STRONGEST_DAN - 1 if self.grade is Grade.PRO else -30

    @property
    def plain(self) -> "Rank":
        return replace(self, mark="") if self.mark else self

    @staticmethod
    def at(level: int) -> "Rank":
        """The amateur rank of a level, held within the scale."""
        if level < 0:
            return Rank(Grade.KYU, min(-level, WEAKEST_KYU))
        return Rank(Grade.DAN, min(level + 1, STRONGEST_DAN))

    @staticmethod
    def parse(text: str) -> "Rank":
        """Reads a rank as people type it (`15K`, `15 kyu`, `15级`, `九段`, `초단`). Raises ValueError otherwise."""
        return _parse(text)

    def __str__(self) -> str:
        return "BC" if self.grade is Grade.BEGINNER else f"{self.number}{self.grade}{self.mark}"


def looks_chinese(written: str) -> bool:
    """Whether a rank was typed in 级, which may mean China's scale: a 15k here is about 4级 there."""
    return "级" in written


_GRADE_WORDS = {
    **dict.fromkeys(("k", "kyu", "kyū", "级", "級", "급", "gup", "geup", "к", "кю"), Grade.KYU),
    **dict.fromkeys(("d", "dan", "段", "단", "д", "дан"), Grade.DAN),
    **dict.fromkeys(("p", "pro", "danpro", "prodan"), Grade.PRO),
}
_WRITTEN = re.compile(r"(\d{1,2}|[初초一二三四五六七八九十]{1,3})(?:st|nd|rd|th|er|ème|e)?[-.]?([^\W\d]+)\.?([+?*]?)")
_NUMERALS = {"初": 1, "초": 1} | {numeral: value for value, numeral in enumerate("一二三四五六七八九", 1)}
# An amateur 10d exists on some servers; it plays as the top of the scale.
_HIGHEST = {Grade.KYU: WEAKEST_KYU, Grade.DAN: STRONGEST_DAN + 1, Grade.PRO: STRONGEST_DAN}


def _number(written: str) -> int:
    """Digits, or Chinese numerals up to 99. 0 for what is neither."""
    if written.isdecimal():
        return int(written)
    tens, ten, units = written.rpartition("十")
    if any(part and part not in _NUMERALS for part in (tens, units)):
        return 0
    return 10 * _NUMERALS.get(tens, 1) * bool(ten) + _NUMERALS.get(units, 0)


@lru_cache(maxsize=1024)
def _parse(text: str) -> Rank:
    compact = "".join(unicodedata.normalize("NFKC", text).lower().split())
    if compact == "bc":
        return Rank(Grade.BEGINNER)
    if (match := _WRITTEN.fullmatch(compact)) and (grade := _GRADE_WORDS.get(match[2])):
        number = _number(match[1])
        if 1 <= number <= _HIGHEST[grade]:
            return Rank(grade, number if grade is Grade.KYU else min(number, STRONGEST_DAN), match[3])
    raise ValueError(f"not a rank: {text!r}")
