"""Rating lists: showing, adding and changing them."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book import lists
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import RatingList
from rankbook.club.book.ratings import Line, ListPage, is_still_open, list_page, shown_lists, summaries
from rankbook.club.database import snapshot
from rankbook.formats.tables import Cell, Table
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.web.lists.presets import engine_choices, presets, rating_choices
from rankbook.web.players.roster import PlayerFilter, download
from rankbook.web.rulebooks import views
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.asking import fetched_page
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import DateInput, described, posted, refusals
from rankbook.web.shell.words import SPORTS

OWN = "own"
FILTERS = ("sport", "section", "school_class", "size")


class RulebookForm(forms.Form):
    rules = forms.ChoiceField(label=gettext_lazy("Rulebook"), widget=forms.RadioSelect)
    text = forms.CharField(
        label=gettext_lazy("Your rulebook"),
        help_text=gettext_lazy(
            "In TOML. A list that starts from a preset shows that preset's text here, ready to change."
        ),
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"class": "code", "rows": 18, "spellcheck": "false"}),
    )

    def __init__(self, data: Any, choices: list[tuple[str, Any]], **options: Any) -> None:
        super().__init__(data, **options)
        own = (OWN, described(gettext_lazy("Our own"), gettext_lazy("A preset with its numbers changed.")))
        self.fields["rules"].initial = choices[0][0]
        self.fields["rules"].choices = [*choices, own]  # type: ignore[attr-defined]

    def rulebook(self) -> Rulebook:
        if (chosen := self.cleaned_data["rules"]) != OWN:
            return presets()[chosen]
        return parse_rulebook(self.cleaned_data["text"].replace("\r\n", "\n") + "\n", gettext("Our own"))


class AdoptionForm(RulebookForm):
    start = forms.DateField(
        label=gettext_lazy("In force from"),
        help_text=gettext_lazy(
            "Earlier games keep the rules they had. Leave it empty to work out the whole history again."
        ),
        required=False,
        widget=DateInput(),
    )


class ListForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=200)
    sport = forms.ChoiceField(
        label=gettext_lazy("Game"), choices=[("", gettext_lazy("Any")), *SPORTS.items()], required=False
    )
    section = forms.CharField(
        label=gettext_lazy("Section"), help_text=gettext_lazy("Of events, such as “Under 10”."), required=False
    )
    school_class = forms.CharField(
        label=gettext_lazy("Class"), help_text=gettext_lazy("Only games between its members."), required=False
    )
    size = forms.IntegerField(
        label=gettext_lazy("Board size"),
        help_text=gettext_lazy("In Go: 9, 13 or 19."),
        required=False,
        min_value=2,
        max_value=99,
    )

    @staticmethod
    def values_of(rating_list: RatingList) -> dict[str, Any]:
        return {name: getattr(rating_list, name) for name in ("name", "slug", *FILTERS)}


class EditListForm(ListForm):
    slug = forms.SlugField(
        label=gettext_lazy("Name in addresses"),
        help_text=gettext_lazy("Changing it breaks links to the list, and programs that read it."),
    )


_AT_ONCE = 5000


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    hidden = RatingList.objects.exclude(id__in=shown_lists())
    return render(request, "lists/index.html", {"title": _("Ratings"), "summaries": summaries(5), "hidden": hidden})


@needs(Right.READ)
def show(request: HttpRequest, slug: str) -> HttpResponseBase:
    rating_list = get_object_or_404(RatingList, slug=slug)
    narrowing, inactive = PlayerFilter(request), request.GET.get("show") == "inactive"
    lines = partial(
        list_page, rating_list, search=narrowing.search, among=narrowing.among() if narrowing.is_narrowed else None
    )
    if ending := request.GET.get("download"):
        if Right.ORGANISE not in rights_of(request):
            raise PermissionDenied
        return download(_table(rating_list, partial(lines, active=not inactive)), ending, rating_list.name)
    shown, page = fetched_page(request, partial(lines, active=not inactive), lambda found: found.total)
    context = {
        "title": str(rating_list),
        "list": rating_list,
        "rulebook": rulebook_on(rating_list.id, club_of(request).today()),
        "shown": shown,
        "page": page,
        "narrowing": narrowing,
        "inactive": inactive,
        "has": _columns(rating_list, shown.lines),
    }
    if shown.has_live_list:
        context["elsewhere"] = lines(active=inactive, limit=0).total
    return render(request, "lists/show.html", context)


def _table(rating_list: RatingList, fetch: Callable[..., ListPage]) -> Table:
    """Every page of what is shown."""
    rows: list[list[Cell]] = []
    with snapshot():
        while (found := fetch(offset=len(rows), limit=_AT_ONCE)).lines:
            for place, player, listing, *_more in found.lines:
                rating = listing.rating and round(listing.rating, found.decimals or None)
                who = (place, player.name, player.number, player.school, player.school_class)
                figures = (str(listing.rank or ""), rating, listing.provisional, listing.games, listing.last_played)
                rows.append([*who, *figures, " ".join(listing.titles or ())])
    columns = (
        "place",
        "name",
        "id",
        "club",
        "class",
        "rank",
        "rating",
        "provisional",
        "games",
        "last_played",
        "titles",
    )
    return Table(rating_list.name, columns, rows)


def _columns(rating_list: RatingList, lines: Sequence[Line]) -> dict[str, Any]:
    return {
        "rank": any(line.listing.rank for line in lines),
        "provisional": any(line.listing.provisional for line in lines),
        "pending": any(line.pending for line in lines) and is_still_open(rating_list),
        "deviation": any(line.listing.deviation for line in lines),
    }


@needs(Right.ORGANISE)
def create(request: HttpRequest) -> HttpResponse:
    sport = club_of(request).only_sport
    form = ListForm(posted(request), initial={"sport": sport})
    if not club_of(request).plays_go:
        del form.fields["size"]
    rules = RulebookForm(posted(request), rating_choices(sport))
    if form.is_valid() and rules.is_valid():
        with refusals(form):
            given = {name: value for name, value in form.cleaned_data.items() if value}
            created = lists.create_list(actor_of(request), rulebook=rules.rulebook(), **given)
            messages.success(request, _("The list is ready, and takes the games that you have already."))
            return redirect("lists:show", created.slug)
    page = {"title": _("New rating list"), "submit": _("Create the list"), "cancel": reverse("lists:index")}
    return render(request, "lists/form.html", {"form": form, "rules": rules, **page})


@needs(Right.ORGANISE)
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    rating_list = get_object_or_404(RatingList, slug=slug)
    form = EditListForm(posted(request), initial=ListForm.values_of(rating_list))
    if not (club_of(request).plays_go or rating_list.size):
        del form.fields["size"]
    if form.is_valid():
        with refusals(form):
            lists.edit_list(actor_of(request), rating_list.id, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("lists:show", form.cleaned_data["slug"])
    page = {"title": _("Edit the list"), "cancel": reverse("lists:show", args=[slug])}
    return render(request, "lists/form.html", {"form": form, "list": rating_list, **page})


@needs(Right.ORGANISE)
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    rating_list = get_object_or_404(RatingList, slug=slug)
    return adoption_page(request, rating_list, _("Change the rulebook"), reverse("lists:show", args=[slug]))


@needs(Right.ORGANISE)
@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    rating_list = get_object_or_404(RatingList, slug=slug)
    lists.delete_list(actor_of(request), rating_list.id)
    messages.success(request, _("“%(name)s” is deleted. Its games are still here.") % {"name": rating_list})
    return redirect("lists:index")


def adoption_page(request: HttpRequest, rating_list: RatingList | None, title: str, back: str) -> HttpResponse:
    """Adopts a rulebook for a list or, with none, for the club's certificates. A change is confirmed first."""
    list_id = rating_list.id if rating_list else None
    editions = lists.editions_of(list_id)
    latest = editions[-1].rulebook if editions else presets()["cga"]
    chosen = next((name for name, book in presets().items() if book.text == latest.text), OWN)
    initial = {"rules": chosen, "text": latest.text, "start": club_of(request).today() if editions else None}
    form = AdoptionForm(posted(request), engine_choices(latest.engine), initial=initial)
    if form.is_valid():
        with refusals(form):
            rulebook, start = form.rulebook(), form.cleaned_data["start"] or date.min
            if editions and rulebook.engine == latest.engine:
                return views.review(request, rating_list, rulebook, start)
            lists.adopt_rulebook(actor_of(request), list_id, rulebook, start)
            messages.success(request, _("The rulebook is adopted."))
            return redirect(back)
    page = {"title": title, "submit": _("See what changes") if editions else _("Adopt the rulebook"), "cancel": back}
    context = {"form": form, "list": rating_list, "editions": views.history(editions)}
    return render(request, "lists/rules.html", context | page)


app_name = "lists"
urlpatterns = [
    path("", index, name="index"),
    path("new", create, name="create"),  # with no slash, as a list may be called "new"
    path("<slug:slug>/", show, name="show"),
    path("<slug:slug>/edit/", edit, name="edit"),
    path("<slug:slug>/rules/", rules, name="rules"),
    path("<slug:slug>/delete/", delete, name="delete"),
]
