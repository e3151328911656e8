"""One cell's text made into a value. Each function raises `BadCell` with what is wrong."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Generic, TypeVar

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.sheets.grid import looked_up
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason

T = TypeVar("T")

TOTALS = frozenset({"total", "totals", "合计", "总计"})
"""How a row of sums begins."""
_NOTHING = frozenset({"", "-", "--", "–", "—", "?", "n/a", "na", "#n/a", "none", "null", "nan", "\\n", "无"})
_UNRANKED = frozenset(
    {
        *("u", "nr", "ur", "unr", "unrat", "unrated", "notrated", "norating", "unranked", "ug", "ungraded", "new"),
        *("no", "se", "sinelo"),
        *("nc", "nonclassé", "nonclasse", "unbewertet", "ohne", "бр", "无级", "无段", "无级别", "无等级分", "未定级"),
    }
)
_PROVISIONAL = re.compile(r"(\d{3,4}) ?(?:[*?ek]|p\d{0,2}|\(p\))")
"""A rating with a federation's mark for one that rests on few games."""
_YES = frozenset({"yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "oui", "o", "vrai", "wahr", "ja", "是", "有"})
_NO = frozenset({"no", "n", "false", "f", "0", "0.0", "non", "faux", "falsch", "nein", "否"})
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad\0"))
_NUMBER = re.compile(r"[+-]?(\d{1,15}\.?\d{0,30}|\.\d{1,30})(e[+-]?\d\d?)?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,. '’])\d{3}((?P=mark)\d{3})*(?P<rest>(?!(?P=mark))[.,]\d+)?")
_POINTED = re.compile(r"\s*[1-9]\.\d{3}\s*")
_AS_TEXT = re.compile(r'="(.*)"')
_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|SPILL|DIV/0)!)")
_MOST_REMEMBERED = 200_000


class BadCell(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Converter(dict[str, T | None], Generic[T]):
    """Converts a column's cells, each distinct text once, and reports every line that has a bad one."""

    def __init__(self, convert: Callable[[str], T | None], builder: RecordBuilder) -> None:
        self._convert, self._builder = convert, builder
        self._bad: dict[str, Reason] = {}

    def __missing__(self, cell: str) -> T | None:
        try:
            value = self[cell] = self._convert(cell)
        except BadCell as bad:
            self._bad[cell] = bad.reason
            return None
        return value

    def column(self, cells: Sequence[str], lines: Iterable[int]) -> list[T | None]:
        return list(self.coded(cells, lines))

    def coded(self, cells: Sequence[str], lines: Iterable[int]) -> Sequence[T | None]:
        """The same, left as codes where the file was cut into them."""
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        values = looked_up(cells, self)
        if self._bad:
            for line, cell in zip(lines, cells, strict=True):
                if cell in self._bad:
                    self._builder.problem(self._bad[cell], line)
            self._bad.clear()
        return values


def text(cell: str) -> str:
    """With single spaces, and without the characters that cannot be seen."""
    if not cell.isascii() or "\0" in cell:
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    if cell.startswith('="') and (quoted := _AS_TEXT.fullmatch(cell)) and quoted[1].isdecimal():
        return quoted[1]
    return " ".join(cell.split())


@lru_cache(maxsize=1024)
def plain(cell: str) -> str:
    """In lower case and ordinary width, to compare with known words."""
    return unicodedata.normalize("NFKC", text(cell)).casefold().replace("−", "-")


def shown(cell: str) -> str:
    """Short enough to quote in a message."""
    return whole if len(whole := text(cell)) <= 60 else whole[:60] + "…"


def is_blank(cell: str) -> bool:
    return plain(cell) in _NOTHING


def name(cell: str) -> str:
    if "\n" in cell and re.search(r"[,;\t].*[,;\t]", cell.replace("\n", "")):
        raise BadCell(Reason("sheet.unclosed_quote"))
    if "#" in cell and _ERROR.fullmatch(cell.strip()):
        raise BadCell(Reason("sheet.error_as_name", text=shown(cell)))
    return text(cell)


def without_error(cell: str) -> str:
    """Refuses what a broken formula leaves. `#N/A` passes, since that is how a look-up says that it found nothing."""
    if "#" in cell and _ERROR.fullmatch(cell.strip()) and not is_blank(cell):
        raise BadCell(Reason("sheet.error_value", text=shown(cell)))
    return cell


def identifier(cell: str) -> str:
    """A spreadsheet may have saved 17 as 17.0."""
    return "" if is_blank(cell) else re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", text(cell))


def _is_unranked(cell: str) -> bool:
    return re.sub(r"[ ./()-]", "", plain(cell)) in _UNRANKED


def rank(cell: str) -> Rank | None:
    if is_blank(cell) or _is_unranked(cell):
        return None
    with suppress(ValueError):
        return Rank.parse(text(cell).removeprefix("业余"))
    raise BadCell(Reason("sheet.unknown_rank", text=shown(cell)))


def flag(column: str, cell: str) -> bool:
    if not is_blank(cell) and plain(cell) not in _YES | _NO:
        raise BadCell(Reason("sheet.not_yes_or_no", column=column, text=shown(cell)))
    return plain(cell) in _YES


def number(column: str, low: float, high: float, cell: str) -> float | None:
    """`1,500` is fifteen hundred in a column whose values can be so large, and one and a half in any other."""
    written = plain(cell).lstrip("'").removesuffix("%").strip().replace("1⁄2", ".5")
    if written in _NOTHING or _is_unranked(cell):
        return None
    if "rating" in column and (provisional := _PROVISIONAL.fullmatch(written)):
        written = provisional[1]
    if high >= 10_000 and (grouped := _GROUPED.fullmatch(written)):
        whole = written.replace(grouped["mark"], "")
        if high > 100_000 or grouped["rest"] or (grouped["mark"] != "." and abs(int(whole)) <= high):
            written = whole
    written = written.replace(",", ".")
    if not _NUMBER.fullmatch(written):
        raise BadCell(Reason("sheet.not_a_number", column=column, text=shown(cell)))
    if not low <= float(written) <= high:
        raise BadCell(Reason("sheet.out_of_range", column=column, text=shown(cell), low=low, high=high))
    return float(written)


def ungrouped(column: Sequence[str], separator: str) -> Sequence[str]:
    """A column of ratings without its points between thousands. Its other cells tell `1.500` from `1.512`."""
    others = [cell.strip() for cell in column if not _POINTED.fullmatch(cell) and not is_blank(cell)]
    if not separator or any(re.fullmatch(r"-?\d+\.\d+", cell) for cell in others):
        return column
    if not (any(re.match(r"\d{3}|.*,", cell) for cell in others) if others else separator == ";"):
        return column
    return [cell.replace(".", "") if _POINTED.fullmatch(cell) else cell for cell in column]


def whole_number(column: str, high: int, cell: str) -> int | None:
    value = number(column, 0, high, cell)
    if value is not None and not value.is_integer():
        raise BadCell(Reason("sheet.not_whole", column=column, text=shown(cell)))
    return None if value is None else int(value)
