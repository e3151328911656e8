"""A round's tables, for entering results. Organisers and volunteers get the same board."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import EventRow
from rankbook.club.book.operation import Actor
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.pairings import PairingView
from rankbook.club.events.results import ReportedResult, report_result
from rankbook.club.events.state import EventState
from rankbook.club.lessons.teaching import lesson_pairings, take_result
from rankbook.club.prepared import prepared
from rankbook.model.events import System
from rankbook.model.games import POINTS, Result
from rankbook.model.players import PlayerId
from rankbook.web.events.cross_table import match_line
from rankbook.web.events.pages import Entrant, page, people, table
from rankbook.web.events.showing import SEEN, Fragment, HallView, digest, hall_view
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.words import RESULTS

_TOKEN = secrets.token_hex(16)
"""Stands for each browser's own CSRF token in a table that is drawn once for all."""
_MOST_JUMPS = 60
"""Every tap is answered with the list of missing tables, which for 500 would be nine tenths of it."""
_LAST_REPORT = attrgetter("last_report")


class TapForm(forms.Form):
    game = forms.IntegerField(min_value=1, max_value=10**15)
    result = forms.TypedChoiceField(choices=RESULTS, coerce=Result)
    seen = forms.TypedChoiceField(choices=RESULTS, coerce=Result)
    key = forms.CharField(max_length=40, required=False)


@needs(Right.RECORD)
def results(request: HttpRequest, pk: int, round: int) -> HttpResponse:
    decides, is_refresh = Right.ORGANISE in rights_of(request), "HX-Request" in request.headers
    tapped = take_tap(request, actor_of(request), pk, decides=decides) if request.method == "POST" else None
    hall = hall_view(get_object_or_404(ManagedEvent, pk=pk).pk)
    if (state := hall.state).is_lesson:
        return redirect("lessons:tables", pk)
    if decides and not 1 <= round <= state.released and not is_refresh:
        return redirect("events:current", pk)
    board = ResultsBoard(hall, round if decides else state.released, decides=decides)
    if is_refresh:
        return board.answer(request, tapped)
    if request.method == "POST":
        return redirect("events:results", pk, round)
    return page(request, state, "results", "rounds", step=3, **board.whole(request))


def device_of(request: HttpRequest) -> str:
    """Tells one browser's results from another's."""
    return str(request.session.setdefault("device", secrets.token_hex(8)))


def take_tap(request: HttpRequest, actor: Actor, event: int, *, decides: bool) -> int:
    """Returns the id of its game."""
    if not (form := TapForm(request.POST)).is_valid():
        raise BadRequest
    given: dict[str, Any] = form.cleaned_data | {"key": form.cleaned_data["key"] or secrets.token_hex(16)}
    if not (rows := _event(event)):
        raise Http404
    is_lesson = rows[0].stored_setup.get("system") == System.LESSON
    take = take_result if is_lesson else report_result
    take(actor, event, ReportedResult(**given, device=device_of(request)), decides=decides)
    return int(given["game"])


@prepared
def _event(event: int) -> QuerySet[EventRow]:
    return EventRow.objects.filter(pk=event)


@dataclass(frozen=True)
class ResultsBoard:
    """Each table is drawn once for each result, and a page that has the round is sent only those that are new to it."""

    hall: HallView
    round: int
    decides: bool
    is_public: bool = False

    @property
    def _layout(self) -> str:
        """A version of everything but the results."""
        return digest(self.hall.stamps.stamp_besides_results, self.round, self.decides, self.is_public, get_language())

    @property
    def _version(self) -> str:
        return f"{self._layout}-{self.hall.last_report}"

    def _mark(self, request: HttpRequest) -> str:
        return self.hall.mark(request, self._version, _LAST_REPORT)

    def whole(self, request: HttpRequest) -> dict[str, Any]:
        """For `events/live_board.html`."""
        return self._context(request, lambda seat: True) | {"seen": self._mark(request)}

    def answer(self, request: HttpRequest, tapped: int | None) -> HttpResponse:
        """To a poll, or to a tap, which always gets its own table."""
        layout, _, seen = self.hall.seen_by(request).partition("-")
        has_round = layout == self._layout and seen.isdecimal() and len(seen) < 20 and not self.hall.state.is_lesson

        last = int(seen) if has_round else 0
        new = {game for game, report in self.hall.reported.items() if report > last} | {tapped or 0}

        def is_new(seat: PairingView) -> bool:
            return not has_round or seat.game in new

        def html() -> str:
            return render_to_string("events/board.html", self._context(request, is_new), request)

        if tapped:
            return HttpResponse(html(), headers={SEEN: self._mark(request)})
        return self.hall.answer(request, Fragment(self._version, html, _LAST_REPORT))

    def _context(self, request: HttpRequest, is_sent: Callable[[PairingView], bool]) -> dict[str, Any]:
        hall, state, round = self.hall, self.hall.state, self.round
        known = hall.entrants if self.is_public else hall.once("people", lambda: people(state))
        seats = []
        if 1 <= round <= state.released:
            seats = lesson_pairings(state)[0] if state.is_lesson else hall.pairings(round)
        games, teams = [seat for seat in seats if not seat.is_bye], state.teams
        cards = "".join(self._card(seat, known) for seat in games if is_sent(seat))
        missing = [seat for seat in games if seat.result is Result.UNFINISHED]
        return {
            "state": state,
            "round": round,
            "decides": self.decides,
            "games": hall.once(
                ("games", round), lambda: digest([seat.game for seat in games]), state.is_lesson and hall.last_report
            ),
            "total": len(games),
            "cards": SafeString(cards.replace(_TOKEN, get_token(request))),
            "byes": [table(seat, known) for seat in seats if seat.is_bye],
            "missing": _jumps(missing),
            "matches": [match_line(teams, it, {}) for it in teams.matches if it.round == round] if teams else [],
            "entered": len(games) - len(missing),
            "disputed": _jumps([seat for seat in games if seat.game in state.disputes] if state.disputes else []),
            "elsewhere": next((game.round for game in state.unsettled if game.round != round), None),
        }

    def _card(self, seat: PairingView, known: Mapping[PlayerId, Entrant]) -> str:
        state = self.hall.state

        def draw() -> str:
            context = {"state": state, "round": self.round, "decides": self.decides, "csrf_token": _TOKEN}
            return render_to_string("events/table.html", context | {"seat": seat, "table": card(state, seat, known)})

        name = "card", self.round, seat.game, seat.table, self.decides, self.is_public, get_language()
        return self.hall.once(name, draw, self.hall.reported.get(seat.game or 0))


def card(state: EventState, seat: PairingView, known: Mapping[PlayerId, Entrant]) -> dict[str, Any]:
    """As `events/table.html` takes a table."""
    disputes = state.disputes.get(seat.game or 0, [])
    claims = [(result, RESULTS[result]) for result in (seat.result, *disputes)]
    is_open = seat.result is Result.UNFINISHED
    return table(seat, known, points=POINTS[seat.result], is_open=is_open, disputes=disputes, claims=claims)


def _jumps(seats: Sequence[PairingView]) -> str:
    links = (f'<a href="#game-{seat.game or 0:d}">{seat.table or 0:d}</a>' for seat in seats[:_MOST_JUMPS])
    return SafeString("".join(links) + "<span>…</span>" * (len(seats) > _MOST_JUMPS))
