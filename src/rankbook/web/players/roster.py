"""The roster: everybody as they stand today, sorted, narrowed, downloaded, and moved many at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy, ngettext
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.households import with_status
from rankbook.club.book.models import FigureRow, Membership, PlayerRow, RatingList, Status
from rankbook.club.book.players import present_players, search_players
from rankbook.club.roster import RosterLine, move_players, rating_lists, roster, roster_table
from rankbook.formats.tables import Table, csv_bytes, xlsx_bytes
from rankbook.web.players.forms import MembershipForm
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import number, page_of, search_in
from rankbook.web.shell.club import club_of, usage_of
from rankbook.web.shell.forms import DateInput, described, optional_text, posted, refusals

# Narrowing the club's players by name, school, class, age and membership, and downloading what is left.


EVERYBODY = "all"
_AGES = (6, 8, 10, 12, 14, 16, 18)
_ADULT, _UNKNOWN = "adult", "unknown"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class Choice:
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


# The roster: everybody as they stand today, sorted, narrowed, downloaded, and moved many at once.


MOST_MOVED = 900
"""At once: Django takes a form of up to a thousand fields."""
_STORED = {"name": "search", "school": "school", "class": "school_class", "born": "born"}
"""The columns by which the database sorts."""


class RosterColumn(NamedTuple):
    title: object
    next: str
    """The `sort` that its heading leads to."""
    order: str
    """As `aria-sort` says it, where the roster is sorted by this column."""


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponseBase:
    narrowing, lists, organises = PlayerFilter(request), rating_lists(), Right.ORGANISE in rights_of(request)
    titles = _titles(lists, organises=organises)
    if not usage_of(request).children:
        titles["school"] = gettext_lazy("Club")
    sort = asked if (asked := request.GET.get("sort", "")).removeprefix("-") in titles else "name"
    found = _sorted(narrowing.players(), sort, lists)
    if ending := request.GET.get("download"):
        if not organises:
            raise PermissionDenied
        lines = found if isinstance(found, list) else roster(found, lists)
        return download(roster_table(lines, lists), ending, gettext("Players"), club_of(request).today())
    page = page_of(request, found)
    lines = list(page) if isinstance(found, list) else roster(page, lists)
    shown = {name for name in titles if sort.removeprefix("-") == name or any(map(_has(name, lists), lines))}
    columns = {name: _column(name, title, sort) for name, title in titles.items() if name in shown}
    rated = [place for place, each in enumerate(lists) if f"rating-{each.slug}" in columns]
    context = {
        "title": gettext_lazy("Players"),
        "page": page,
        "lines": [(line, [line.ratings[place] for place in rated]) for line in lines],
        "columns": columns,
        "rating_columns": [columns[f"rating-{lists[place].slug}"] for place in rated],
        "narrowing": narrowing,
        "outside": narrowing.outside(),
        "sort": "" if sort == "name" else sort,
    }
    return render(request, "players/index.html", context)


def _titles(lists: Sequence[RatingList], *, organises: bool) -> dict[str, object]:
    who = {"name": gettext_lazy("Player"), "school": gettext_lazy("School"), "class": gettext_lazy("Class")} | (
        {"born": gettext_lazy("Born")} if organises else {}
    )
    ratings = {f"rating-{each.slug}": str(each) if lists[1:] else gettext_lazy("Rating") for each in lists}
    return {
        **who,
        "rank": gettext_lazy("Rank"),
        "certificate": gettext_lazy("Certificate"),
        **ratings,
        "last": gettext_lazy("Last game"),
    }


def _column(name: str, title: object, sort: str) -> RosterColumn:
    """Names start from A, and figures from the highest."""
    first, second = (name, f"-{name}") if name in _STORED else (f"-{name}", name)
    order = "ascending" if sort == name else "descending" if sort == f"-{name}" else ""
    return RosterColumn(title, second if sort == first else first, order)


def _figure(name: str, lists: Sequence[RatingList]) -> Callable[[RosterLine], int | None]:
    if name == "last":
        return lambda line: line.last_game.toordinal() if line.last_game else None
    if name in ("rank", "certificate"):
        return lambda line: rank.level if (rank := getattr(line, name)) else None
    place = [f"rating-{each.slug}" for each in lists].index(name)
    return lambda line: line.ratings[place]


def _has(name: str, lists: Sequence[RatingList]) -> Callable[[RosterLine], bool]:
    if name in _STORED:
        return lambda line: bool(getattr(line.player, _STORED[name]))
    figure = _figure(name, lists)
    return lambda line: figure(line) is not None


def _sorted(
    rows: QuerySet[PlayerRow], sort: str, lists: Sequence[RatingList]
) -> QuerySet[PlayerRow] | list[RosterLine]:
    """Blanks come last either way. Only a sort by a figure has to work everybody's out."""
    name, falling = sort.removeprefix("-"), sort.startswith("-")
    if column := _STORED.get(name):
        blanks = [] if name == "name" else [Case(When(**{column: ""}, then=1), default=0)]
        return rows.order_by(*blanks, F(column).desc() if falling else F(column).asc(), "search", "id")
    figure, sign = _figure(name, lists), -1 if falling else 1
    return sorted(roster(rows, lists), key=lambda line: ((value := figure(line)) is None, sign * (value or 0)))


class MoveManyForm(forms.Form):
    school_class = optional_text(gettext_lazy("New class"), 100, widget=forms.TextInput({"list": "known-school_class"}))
    school = optional_text(gettext_lazy("New school"), widget=forms.TextInput({"list": "known-school"}))
    no_class = forms.BooleanField(label=gettext_lazy("Take them out of their class"), required=False)
    status = forms.ChoiceField(
        label=gettext_lazy("Membership"),
        required=False,
        choices={"": gettext_lazy("As it is"), **MembershipForm.LABELS},
    )
    day = forms.DateField(label=gettext_lazy("Membership changes on"), required=False, widget=DateInput)
    players = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Players"), coerce=int, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, rows: Sequence[PlayerRow], **options: Any) -> None:
        super().__init__(data, **options)
        players: Any = self.fields["players"]
        players.choices = {
            row.id: described(row.name, " · ".join(filter(None, (row.school, row.school_class)))) for row in rows
        }
        players.initial = [row.id for row in rows]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("no_class") and given.get("school_class"):
            self.add_error("no_class", gettext_lazy("Give a new class or tick this, but not both."))
        elif not (self.errors or any(given[name] for name in ("school_class", "school", "no_class", "status"))):
            raise forms.ValidationError(gettext_lazy("Give a new class, school or membership."))


@needs(Right.ORGANISE)
def move(request: HttpRequest) -> HttpResponse:
    """Those who were ticked on the roster, or else everybody whom it shows."""
    ticked = request.POST.getlist("players") or request.GET.getlist("player")
    found = present_players().filter(id__in=map(number, ticked)) if ticked else PlayerFilter(request).players()
    if len(rows := list(found[: MOST_MOVED + 1])) > MOST_MOVED:
        text = gettext("Up to %(most)d players move at once. Choose a school or a class first.")
        messages.error(request, text % {"most": MOST_MOVED})
        return redirect("players:index")
    form = MoveManyForm(posted(request), rows, initial={"day": club_of(request).today()})
    if form.is_valid():
        with refusals(form):
            given = form.cleaned_data
            count = move_players(
                actor_of(request),
                given["players"],
                school=given["school"] or None,
                school_class="" if given["no_class"] else given["school_class"] or None,
                status=given["status"] or None,
                day=given["day"],
            )
            text = ngettext("Moved %(count)d player.", "Moved %(count)d players.", count) % {"count": count}
            messages.success(request, text if count else gettext("They were there already, so nothing changed."))
            return redirect("players:index")
    known = {name: known_names(name) for name in ("school", "school_class")}
    return render(request, "players/move.html", {"title": gettext_lazy("Move players"), "form": form, "known": known})
