"""A round's tables, for entering results. Organisers and volunteers get the same board."""

import secrets
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import EventRow
from rankbook.club.book.operation import Actor
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.results import Report, report_result
from rankbook.club.events.state import EventState
from rankbook.club.lessons.tables import lesson_pairings
from rankbook.club.lessons.teaching import take_result
from rankbook.model.events import System
from rankbook.model.games import POINTS, Result
from rankbook.model.players import PlayerId
from rankbook.web.events.overview import match_line
from rankbook.web.events.pages import found, page, people, table
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.labels import RESULTS


class TapForm(forms.Form):
    game = forms.IntegerField(min_value=1, max_value=10**15)
    result = forms.TypedChoiceField(choices=RESULTS, coerce=Result)
    seen = forms.TypedChoiceField(choices=RESULTS, coerce=Result)
    key = forms.CharField(max_length=40, required=False)


@needs(Right.RECORD)
def results(request: HttpRequest, pk: int, round: int) -> HttpResponse:
    decides = Right.ORGANISE in rights_of(request)
    if request.method == "POST":
        take_tap(request, actor_of(request), pk, decides=decides)
    state = found(pk)
    if state.is_lesson:
        return redirect("lessons:tables", pk)
    if decides and not 1 <= round <= state.released and "HX-Request" not in request.headers:
        return redirect("events:current", pk)
    context = board(state, round if decides else state.released, decides=decides)
    if "HX-Request" in request.headers:
        return render(request, "events/board.html", context)
    if request.method == "POST":
        return redirect("events:results", pk, round)
    return page(request, state, "results", "rounds", step=3, **context)


def device_of(request: HttpRequest) -> str:
    """Tells one browser's results from another's."""
    return str(request.session.setdefault("device", secrets.token_hex(8)))


def take_tap(request: HttpRequest, actor: Actor, event: int, *, decides: bool) -> None:
    if not (form := TapForm(request.POST)).is_valid():
        raise BadRequest
    given: dict[str, Any] = form.cleaned_data | {"key": form.cleaned_data["key"] or secrets.token_hex(16)}
    is_lesson = get_object_or_404(EventRow, pk=event).setup.system is System.LESSON
    take = take_result if is_lesson else report_result
    take(actor, event, Report(**given, device=device_of(request)), decides=decides)


def board(
    state: EventState, round: int, *, decides: bool, names: Mapping[PlayerId, str] | None = None
) -> dict[str, Any]:
    known = people(state, names)
    seats, earlier = lesson_pairings(state) if state.is_lesson and round else (released_pairings(state, round), [])
    tables = [
        table(
            seat,
            known,
            points=POINTS[seat.result],
            is_open=seat.result is Result.UNFINISHED,
            disputes=(disputes := state.disputes.get(seat.game or 0, [])),
            claims=[(result, RESULTS[result]) for result in (seat.result, *disputes)],
        )
        for seat in (*seats, *earlier)
    ]
    tables, past = tables[: len(seats)], tables[len(seats) :]
    games = [it for it in tables if not it["seat"].is_bye]
    teams = state.teams
    missing = [it["seat"] for it in games if it["is_open"]]
    return {
        "state": state,
        "round": round,
        "decides": decides,
        "tables": games,
        "earlier": past,
        "byes": [it for it in tables if it["seat"].is_bye],
        "missing": missing,
        "matches": [match_line(teams, it, {}) for it in teams.matches if it.round == round] if teams else [],
        "entered": len(games) - len(missing),
        "disputed": [it["seat"] for it in games if it["disputes"]],
        "elsewhere": next((game.round for game in state.unsettled if game.round != round), None),
    }
