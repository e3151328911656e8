"""A TRF's player lines, which are read by column."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import Fields, number_in
from rankbook.model.players import Player
from rankbook.model.reasons import Reason

FIRST_CELL = 91
CELL_WIDTH = 10
NAME_WIDTH = 33
MOST_PLAYERS = 9999
_COLUMNS = {
    "start number": slice(4, 8),
    "sex": slice(9, 10),
    "title": slice(10, 13),
    "name": slice(14, 14 + NAME_WIDTH),
    "rating": slice(48, 52),
    "federation": slice(53, 56),
    "id": slice(57, 68),
    "born": slice(69, 79),
    "points": slice(80, 84),
}
_GAPS = (3, 8, 47, 52, 56, 68, 79, 89, 90)
_CELL = re.compile(r"( *[0-9]* *) ([-wb ]) ([-+=10½WDLUFHZ?*X ])  ", re.IGNORECASE | re.ASCII)
_TITLES = {"G": "GM", "M": "IM", "I": "IM", "F": "FM", "C": "CM", "WG": "WGM", "WM": "WIM", "WF": "WFM", "WC": "WCM"}


class TrfCell(NamedTuple):
    opponent: int = 0
    colour: str = ""
    code: str = ""
    """In upper case."""
    written: str = ""


BLANK = TrfCell()


class TrfRow(NamedTuple):
    number: int
    player: Player
    points: float | None
    cells: list[TrfCell]
    line: int

    def cell(self, round: int) -> TrfCell:
        return self.cells[round - 1] if round <= len(self.cells) else BLANK


def read_row(builder: RecordBuilder, text: str, line: int) -> TrfRow | None:
    aligned = next((form for form in _forms(text) if _in_columns(form)), None)
    if aligned is None:
        builder.problem(Reason("trf.out_of_columns"), line)
        return None
    fields = Fields(builder, {name: aligned[columns] for name, columns in _COLUMNS.items()}, line)
    cells = []
    for round, start in enumerate(range(FIRST_CELL, len(aligned), CELL_WIDTH), 1):
        written = aligned[start : start + CELL_WIDTH].ljust(CELL_WIDTH)
        if match := _CELL.fullmatch(written):
            colour, code = match[2].lower().strip(" -"), match[3].upper().strip().replace("½", "=")
            cells.append(TrfCell(int(match[1].strip() or 0), colour, code, written.strip()))
        else:
            builder.problem(Reason("trf.bad_cell", round=round, text=written.strip()), line)
            return None
    number = fields.whole("start number", None, 1, MOST_PLAYERS)
    return TrfRow(number, _player(fields), number_in(fields.text("points")), cells, line) if number else None


def _forms(text: str) -> list[str]:
    """The line, and what it was before accents were split from their letters or a name was padded by bytes."""
    if text.isascii():
        return [text.expandtabs()]
    name_end = _COLUMNS["name"].stop
    head = text.encode()[:name_end].decode(errors="ignore")
    return [text, unicodedata.normalize("NFC", text), head.ljust(name_end) + text[len(head) :]]


def _in_columns(text: str) -> bool:
    return text[_COLUMNS["start number"]].strip().isdecimal() and all(not text[gap : gap + 1].strip() for gap in _GAPS)


def _player(fields: Fields) -> Player:
    family, _, given = (part.strip() for part in fields.text("name").partition(","))
    title = fields.text("title").upper()
    return Player(
        fields.text("name"),
        family_name=family if given else "",
        given_name=given,
        sex={"m": "m", "w": "f", "f": "f"}.get(fields.text("sex").lower(), ""),
        fide_title=_TITLES.get(title, title),
        rating=(fields.number("rating", None) or None) if fields.text("rating").strip("-") else None,
        country=fields.text("federation"),
        fide_id=fields.text("id") if fields.text("id").strip("0-") else "",
        born=_born(fields.text("born")),
    )


def _born(text: str) -> str:
    parts: list[str] = re.findall(r"[0-9]+", text)
    if parts and len(parts[-1]) == 4:
        parts.reverse()
    if not parts or len(parts[0]) != 4 or parts[0] < "1800":
        return ""
    try:
        year, month, day = map(int, parts)
        return date(year, month, day).isoformat()
    except ValueError:
        return parts[0]
