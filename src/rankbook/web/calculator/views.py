from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.matchups import matchup
from rankbook.club.book.cache.replay import system_of
from rankbook.club.book.stakes import stakes
from rankbook.web.calculator.forms import PlayersForm, RanksForm
from rankbook.web.shell.access import needs
from rankbook.web.shell.forms import note_scale, refusals


@needs(Right.READ)
def players(request: HttpRequest) -> HttpResponse:
    """A link may fill in a part of the form. It is answered once it names an opponent."""
    form = PlayersForm(request.GET if "other" in request.GET else None, initial=request.GET.dict())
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
