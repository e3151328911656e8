"""The handicap calculator."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.matchups import matchup
from rankbook.club.book.cache.replay import system_of
from rankbook.club.book.models import RatingList
from rankbook.club.book.preview import stakes
from rankbook.club.book.ratings import rulebooks_in_force
from rankbook.rulebooks import Rulebook
from rankbook.web.lists.presets import presets
from rankbook.web.shell.access import needs
from rankbook.web.shell.forms import PlayerField, RankInput, note_scale, offer_shown_lists, refusals


class PlayersForm(forms.Form):
    one = PlayerField(label=gettext_lazy("Player"))
    other = PlayerField(label=gettext_lazy("Opponent"))
    list = forms.ModelChoiceField(
        RatingList.objects.all(), label=gettext_lazy("List"), to_field_name="slug", empty_label=None
    )
    handicap = forms.IntegerField(label=gettext_lazy("Stones"), required=False, min_value=0, max_value=99)
    komi = forms.FloatField(label=gettext_lazy("Komi"), required=False, min_value=-999, max_value=999)


class RanksForm(forms.Form):
    one = RankInput(label=gettext_lazy("Rank"), help_text=gettext_lazy("Such as 15k or 2d."))
    other = RankInput(label=gettext_lazy("Opponent's rank"))
    rules = forms.ChoiceField(label=gettext_lazy("Rulebook"))

    def __init__(self, data: Any) -> None:
        """Offers the club's own rulebooks, then the presets."""
        super().__init__(data)
        books = {book.text: book for book in (*rulebooks_in_force(), *presets().values()) if book.gives_handicaps}
        self._books = {str(number): book for number, book in enumerate(books.values(), 1)}
        self.fields["rules"].choices = [(key, gettext_lazy(book.title)) for key, book in self._books.items()]  # type: ignore[attr-defined]

    def rulebook(self) -> Rulebook:
        return self._books[self.cleaned_data["rules"]]


@needs(Right.READ)
def players(request: HttpRequest) -> HttpResponse:
    """A link may fill in a part of the form. It is answered once it names an opponent."""
    form = PlayersForm(request.GET if "other" in request.GET else None, initial=request.GET.dict())
    offer_shown_lists(form["list"])
    context = {"title": _("Calculator"), "form": form}
    if form.is_valid():
        with refusals(form):
            context |= _answer(form.cleaned_data)
    return render(request, "calculator/players.html", context)


@needs(Right.READ)
def ranks(request: HttpRequest) -> HttpResponse:
    form = RanksForm(request.GET or None)
    context: dict[str, Any] = {"title": _("Calculator"), "form": form}
    if form.is_valid():
        context["proper"] = form.rulebook().handicap(form.cleaned_data["one"], form.cleaned_data["other"])
        note_scale(request, form)
    return render(request, "calculator/ranks.html", context)


def _answer(asked: dict[str, Any]) -> dict[str, Any]:
    white, black, proper = match = matchup(asked["list"], asked["one"], asked["other"])
    typed = {name: asked[name] for name in ("handicap", "komi") if asked[name] is not None}
    found = stakes(asked["list"], white.id, black.id, **match.terms(**typed))
    outcomes, percent = (_("Wins"), _("Draws"), _("Loses")), round(100 * found.expected)
    ours, theirs = (list(zip(outcomes, own, strict=True)) for own in found.by_player())
    sides = [("white", white, percent, ours), ("black", black, 100 - percent, theirs)]
    decimals = system_of(asked["list"]).decimals
    return {"white": white, "black": black, "proper": proper, "typed": typed, "sides": sides, "decimals": decimals}


app_name = "calculator"
urlpatterns = [
    path("", players, name="index"),
    path("ranks/", ranks, name="ranks"),
]
