"""The roster: everybody as they stand today, sorted, narrowed, downloaded, and moved many at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Case, F, QuerySet, When
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.players import present_players
from rankbook.club.roster import RosterLine, move_players, rating_lists, roster, roster_table
from rankbook.web.players.filters import PlayerFilter, download, known_names
from rankbook.web.players.forms import MembershipForm
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of, usage_of
from rankbook.web.shell.forms import DateInput, described, optional_text, posted, refusals
from rankbook.web.shell.paging import page_of

MOST_MOVED = 900
"""At once: Django takes a form of up to a thousand fields."""
_STORED = {"name": "search", "school": "school", "class": "school_class", "born": "born"}
"""The columns by which the database sorts."""


class Column(NamedTuple):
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
        titles["school"] = _("Club")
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
        "title": _("Players"),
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
    who = {"name": _("Player"), "school": _("School"), "class": _("Class")} | ({"born": _("Born")} if organises else {})
    ratings = {f"rating-{each.slug}": str(each) if lists[1:] else _("Rating") for each in lists}
    return {**who, "rank": _("Rank"), "certificate": _("Certificate"), **ratings, "last": _("Last game")}


def _column(name: str, title: object, sort: str) -> Column:
    """Names start from A, and figures from the highest."""
    first, second = (name, f"-{name}") if name in _STORED else (f"-{name}", name)
    order = "ascending" if sort == name else "descending" if sort == f"-{name}" else ""
    return Column(title, second if sort == first else first, order)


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


class MoveForm(forms.Form):
    school_class = optional_text(_("New class"), 100, widget=forms.TextInput({"list": "known-school_class"}))
    school = optional_text(_("New school"), widget=forms.TextInput({"list": "known-school"}))
    no_class = forms.BooleanField(label=_("Take them out of their class"), required=False)
    status = forms.ChoiceField(
        label=_("Membership"),
        required=False,
        choices={"": _("As it is"), **MembershipForm.LABELS},
    )
    day = forms.DateField(label=_("Membership changes on"), required=False, widget=DateInput)
    players = forms.TypedMultipleChoiceField(label=_("Players"), coerce=int, widget=forms.CheckboxSelectMultiple)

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
            self.add_error("no_class", _("Give a new class or tick this, but not both."))
        elif not (self.errors or any(given[name] for name in ("school_class", "school", "no_class", "status"))):
            raise forms.ValidationError(_("Give a new class, school or membership."))


@needs(Right.ORGANISE)
def move(request: HttpRequest) -> HttpResponse:
    """Those who were ticked on the roster, or else everybody whom it shows."""
    ticked = request.POST.getlist("players") or request.GET.getlist("player")
    found = present_players().filter(id__in=map(number, ticked)) if ticked else PlayerFilter(request).players()
    if len(rows := list(found[: MOST_MOVED + 1])) > MOST_MOVED:
        text = gettext("Up to %(most)d players move at once. Choose a school or a class first.")
        messages.error(request, text % {"most": MOST_MOVED})
        return redirect("players:index")
    form = MoveForm(posted(request), rows, initial={"day": club_of(request).today()})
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
    return render(request, "players/move.html", {"title": _("Move players"), "form": form, "known": known})
