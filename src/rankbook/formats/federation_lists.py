"""The lists of players that federations publish. FIDE's has two million, so they are read a line at a time."""

import html
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from enum import StrEnum
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from rankbook.formats.dates import Order, parse_date
from rankbook.formats.entrants import number_in, rank_in
from rankbook.formats.go.aga import rank_of_strength
from rankbook.formats.go.people import unless_placeholder
from rankbook.formats.source import Source
from rankbook.model.reasons import Reason

MOST_LISTED = 5_000_000
LONGEST_ENTRY = 5_000
"""Characters, of one player's line or element."""
_MOST_MISFITS_IN_A_ROW = 1000


class Federation(StrEnum):
    FIDE = "fide"
    EGD = "egd"
    AGA = "aga"
    CFC = "cfc"


class ListedPlayer(NamedTuple):
    """Empty text and None are what the list does not give."""

    number: str
    family_name: str
    given_name: str
    country: str = ""
    rating: float | None = None
    rapid: float | None = None
    blitz: float | None = None
    title: str = ""
    sex: str = ""
    born: str = ""
    club: str = ""
    town: str = ""
    rank: str = ""
    fide_id: str = ""
    """In another federation's list."""
    expires: str = ""
    """The membership's last day, in ISO form."""


_FIDE_HEADER = re.compile(r"ID Number +Name +Fed +Sex.*", re.IGNORECASE)
_FIDE_TAG = re.compile(r"<(\w+)>([^<]+)</")
_EGD_ROW = re.compile(r"^ [0-9]{8}  .{37} [ A-Za-z-]{2} ", re.MULTILINE)
_EGD_DATE = re.compile(r"\( ?([0-9]{1,2} [A-Za-z]{3} [0-9]{4}) ?\)")
_AGA_ROW = re.compile(r"^[^\t\n]+\t[0-9]+\t[^\t\n]*\t[-0-9.]*\t[-0-9/]*\t", re.MULTILINE)
_NOBODY = ListedPlayer("", "", "")
"""For a line that is understood, and is no player."""


class ListReader:
    """Tells the federation by the content. Iterate once, and then `unread` is known."""

    def __init__(self, source: Source) -> None:
        self.source, head = source, source.head()
        self.day: date | None = None
        """As the list dates itself, which only the EGD's does."""
        self.unread = 0
        self._end = "\n"
        self._read: Callable[[str], ListedPlayer | None]
        if header := _FIDE_HEADER.match(head.lstrip("\n")):
            self.federation, self._read = Federation.FIDE, self._fide_columns(header[0])
        elif "<playerslist" in head:
            self.federation, self._read, self._end = Federation.FIDE, _fide_element, "</player>"
        elif head.lstrip('"').startswith("CFC#"):
            self.federation, self._read = Federation.CFC, _cfc_line
        elif _AGA_ROW.search(head):
            self.federation, self._read = Federation.AGA, _aga_line
        elif _EGD_ROW.search(head) and (dated := _EGD_DATE.search(head)) and (day := _day(dated[1], "dmy")):
            self.federation, self._read, self.day = Federation.EGD, _egd_line, date.fromisoformat(day)
        else:
            raise source.refusal(Reason("federation.unknown_list"))

    def __iter__(self) -> Iterator[ListedPlayer]:
        rest, count, lines, in_a_row, read = "", 0, 0, 0, self._read
        most_lines = 2 * MOST_LISTED + _MOST_MISFITS_IN_A_ROW  # every other one may be empty
        for piece in self._pieces():
            *entries, rest = (rest + piece).split(self._end)
            lines += len(entries)
            if len(rest) > LONGEST_ENTRY or in_a_row > _MOST_MISFITS_IN_A_ROW or lines > most_lines:
                raise self.source.refusal(Reason("federation.damaged_list"))
            for entry in entries:
                player = read(entry) if len(entry) <= LONGEST_ENTRY else None
                if player is None:
                    self.unread, in_a_row = self.unread + 1, in_a_row + 1
                elif player is not _NOBODY:
                    count, in_a_row = count + 1, 0
                    yield player
            if count > MOST_LISTED:
                raise self.source.refusal(Reason("federation.too_many", most=MOST_LISTED))
        if self.unread >= count or (self._end != "\n" and "</playerslist>" not in rest):
            raise self.source.refusal(Reason("federation.damaged_list"))

    def _pieces(self) -> Iterator[str]:
        yield from self.source.pieces("latin-1")
        yield "\n"

    def _fide_columns(self, header: str) -> Callable[[str], ListedPlayer | None]:
        """The columns have moved over the years. A list of one kind of rating heads it with the month: `NOV26`."""
        found = list(re.finditer(r"ID Number|\S+", header, re.IGNORECASE))
        ends = [*(heading.start() for heading in found[1:]), None]
        spans = {heading[0].lower(): slice(heading.start(), end) for heading, end in zip(found, ends, strict=True)}
        if monthly := next((name for name in spans if re.fullmatch(r"[a-z]{3}[0-9]{2}", name)), None):
            kind = next((word for word in ("rapid", "blitz") if word in self.source.name.lower()), "standard")
            spans[f"{kind[0]}rtng"] = spans[monthly]
        wanted = ("id number", "name", "fed", "srtng", "rrtng", "brtng", "tit", "sex", "b-day")
        cells = itemgetter(*(spans.get(name, slice(0)) for name in wanted))

        def read(line: str) -> ListedPlayer | None:
            return _fide(*map(str.strip, cells(line))) if line.strip() and line != header else _NOBODY

        return read


def _fide(
    number: str, name: str, country: str, rating: str, rapid: str, blitz: str, title: str, sex: str, born: str
) -> ListedPlayer | None:
    if not (number.isdecimal() and name and len(country) <= len("NED")):
        return None
    family, _, given = name.partition(",")
    ratings = _rating(rating), _rating(rapid), _rating(blitz)
    year = born if len(born) == len("2012") and born.isdecimal() and born > "1800" else ""
    return ListedPlayer(number, family.strip(), given.strip(), country, *ratings, title, _SEXES.get(sex, ""), year)


_SEXES = {"M": "m", "F": "f"}
_XML_FIELDS = ("fideid", "name", "country", "rating", "rapid_rating", "blitz_rating", "title", "sex", "birthday")


def _fide_element(text: str) -> ListedPlayer | None:
    """Flat and regular, so a pattern reads it many times faster than a parser, and expands no entity."""
    values = dict(_FIDE_TAG.findall(text))
    return _fide(*(html.unescape(values.get(name, "")).strip() for name in _XML_FIELDS))


def _egd_line(line: str) -> ListedPlayer | None:
    if not re.match(r"\s*[0-9]{8}\b", line) or "(undefined)" in line:
        return _NOBODY  # the page around the table
    if not _EGD_ROW.match(line):
        return None
    family, _, given = (part.replace("_", " ").strip() for part in line[11:48].strip().partition(" "))
    country, club = (unless_placeholder(text.strip()) for text in (line[49:51], line[53:57]))
    rank, rating = rank_in(line[60:63]), number_in(line[70:75].strip())
    return ListedPlayer(line[1:9], family, given, country.upper(), rating, club=club, rank=str(rank or ""))


def _aga_line(line: str) -> ListedPlayer | None:
    name, number, _, rating, expires, chapter, state, *_ = [*map(str.strip, line.split("\t")), *[""] * 7]
    if not (number.isdecimal() and name) or (rating and number_in(rating) is None):
        return None if line.strip() else _NOBODY
    family, _, given = (part.strip() for part in name.partition(","))
    strength = number_in(rating) or None
    return ListedPlayer(
        number,
        family,
        given,
        rating=strength and round(strength, 2),
        club=unless_placeholder(chapter),
        town=unless_placeholder(state),
        rank=str(rank_of_strength(rating) or "") if strength else "",
        expires=_day(expires, "mdy"),
    )


def _cfc_line(line: str) -> ListedPlayer | None:
    """No CSV reader can: the city lacks its opening quote, and may have commas."""
    cells = [cell.strip('" ') for cell in re.findall(r'\s*("[^"]*"(?=,)|[^,]*),', f"{line},")]
    if not line.strip() or cells[0] == "CFC#":
        return _NOBODY
    if len(cells) < 12 or not cells[0].isdecimal():
        return None
    number, expires, family, given, province, *city, rating, _, quick, _, fide_id, _ = cells
    if not family.strip("-."):
        return _NOBODY
    return ListedPlayer(
        number,
        family,
        given.strip("-."),
        rating=_rating(rating),
        rapid=_rating(quick),
        town=", ".join(part for part in (*city, province) if part.strip("-.")),
        fide_id=fide_id if fide_id.isdecimal() and int(fide_id) else "",
        expires=_day(expires, "dmy"),
    )


def _rating(text: str) -> int | None:
    """Unrated is blank or 0."""
    return int(text) or None if text.isdecimal() and len(text) <= len("2000") else None


@lru_cache(maxsize=20_000)
def _day(text: str, order: Order) -> str:
    with suppress(ValueError):
        return parse_date(text, order).isoformat()
    return ""
