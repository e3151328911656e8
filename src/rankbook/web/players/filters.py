"""Narrowing the club's players by name, school, class, age and membership, and downloading what is left."""

from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import FileResponse, HttpRequest
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.membership import with_status
from rankbook.club.book.models import FigureRow, Membership, Status
from rankbook.club.book.players import present_players, search_players
from rankbook.formats.tables import Table, csv_bytes, xlsx_bytes
from rankbook.web.shell.access import rights_of
from rankbook.web.shell.asking import search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.downloads import file_named

EVERYBODY = "all"
_AGES = (6, 8, 10, 12, 14, 16, 18)
_ADULT, _UNKNOWN = "adult", "unknown"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Choice(NamedTuple):
    """One list of `players/filters.html`."""

    name: str
    label: str
    options: dict[str, str]
    chosen: str

    @property
    def listed(self) -> list[tuple[str, str]]:
        """A template would take a school called “items” for the method."""
        return list(self.options.items())


class PlayerFilter:
    """What the address asks for. Only organisers narrow by age or household, which others may not see."""

    def __init__(self, request: HttpRequest, usually: str = Status.MEMBER) -> None:
        self.search, self._today = search_in(request), club_of(request).today()
        private = ("age", "household") if Right.ORGANISE in rights_of(request) else ()
        self._asked = {
            name: request.GET.get(name, "").replace("\0", "") for name in ("school", "school_class", *private)
        }
        asked = request.GET.get("membership", "")
        self._usually, self.membership = usually, asked if asked in (*Status.values, EVERYBODY) else usually

    @property
    def is_narrowed(self) -> bool:
        return bool(self.search or any(self._asked.values()) or self.membership != self._usually)

    def parameters(self) -> list[tuple[str, str]]:
        """For a form that passes the same players on."""
        return [pair for pair in (("q", self.search), *self._asked.items(), ("membership", self.membership)) if pair[1]]

    def among(self) -> QuerySet[Any]:
        """Without the search. Each row has its `status`."""
        return self._of_status(self._narrowed(present_players()))

    def players(self) -> QuerySet[Any]:
        return self._of_status(self._narrowed(search_players(self.search)))

    def outside(self) -> int:
        """How many more there are among guests and those who have left."""
        if self.membership != Status.MEMBER or not self._has_outsiders:
            return 0
        return self._narrowed(search_players(self.search)).exclude(status=Status.MEMBER).count()

    def _narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        named = {name: value for name, value in self._asked.items() if value and name != "age"}
        return with_status(rows.filter(self._ages().get(self._asked.get("age", ""), Q()), **named), self._today)

    def _of_status(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows if self.membership == EVERYBODY else rows.filter(status=self.membership)

    def _ages(self) -> dict[str, Q]:
        """As sections count them: on 1 January."""
        under = {str(age): Q(born__gte=str(self._today.year - age)) for age in _AGES}
        return under | {_ADULT: ~under[str(_AGES[-1])] & ~Q(born=""), _UNKNOWN: Q(born="")}

    @cached_property
    def _has_outsiders(self) -> bool:
        return Membership.objects.exists()

    def choices(self) -> list[Choice]:
        """Only those by which the club's players differ."""
        titles = {"school": _("Every school"), "school_class": _("Every class"), "household": _("Every household")}
        found = [
            Choice(name, titles[name], {"": titles[name]} | {it: it for it in known}, self._asked[name])
            for name in titles
            if name in self._asked and (known := known_names(name))
        ]
        if "age" in self._asked and present_players().exclude(born="").exists():
            ages = {str(age): _("Under %(age)d on 1 January") % {"age": age} for age in _AGES}
            ages = {"": _("Every age"), **ages, _ADULT: _("Adults"), _UNKNOWN: _("Age not known")}
            found.append(Choice("age", _("Age"), ages, self._asked["age"]))
        if self._has_outsiders:
            kinds = {Status.MEMBER.value: _("Members"), Status.GUEST.value: _("Guests"), Status.LEFT.value: _("Left")}
            found.append(Choice("membership", _("Membership"), kinds | {EVERYBODY: _("Everybody")}, self.membership))
        return found


def known_names(column: str) -> list[str]:
    """Of the schools, classes or households that somebody is in."""
    named = present_players().exclude(**{column: ""})
    return list(named.order_by(column).values_list(column, flat=True).distinct())


def plays(sport: str) -> Q:
    """Their main game is this or both, or they have figures in it."""
    return Q(sport__in=(sport, "")) | Q(Exists(FigureRow.objects.filter(player=OuterRef("id"), sport=sport)))


def download(table: Table, ending: str, *words: object) -> FileResponse:
    """Excel needs the byte-order mark to read CSV as UTF-8."""
    if ending == "xlsx":
        return file_named(xlsx_bytes([table]), *words, ending="xlsx")
    return file_named(_BYTE_ORDER_MARK + csv_bytes(table), *words, ending="csv")
