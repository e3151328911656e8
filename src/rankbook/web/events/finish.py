"""The end of an event: its prizes, its print-outs, and closing it."""

import re
from typing import Any

from django import forms
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.printing import style
from rankbook.club.awards.status import Awards, State, event_awards
from rankbook.club.book.names import search_words
from rankbook.club.events import closing
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.state import EventState
from rankbook.club.fees import accounts
from rankbook.documents.event_sheets import PrintOut, name_cards_pdf, round_pdf
from rankbook.documents.wall_chart import wall_chart_pdf
from rankbook.model.reasons import Refusal
from rankbook.tournament.draw import Draw
from rankbook.tournament.standings.report import StandingsReport, age_groups, club_table
from rankbook.tournament.standings.table import Standings
from rankbook.tournament.teams.standings import team_standings
from rankbook.tournament.tournament import Tournament
from rankbook.web.events import federation
from rankbook.web.events.cross_table import overview, prizes_of, settled
from rankbook.web.events.pages import found, page, people
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import number
from rankbook.web.shell.words import language, refusals_told, say

# Prizes by age group and by school, as the organiser asks for them in a page's address.


_USUAL_TEAM = 4
_NO_BIRTHS = _("Age groups need years of birth. Add them to the players' details.")


class PrizesForm(forms.Form):
    ages = forms.CharField(
        label=_("Age groups"),
        required=False,
        max_length=100,
        widget=forms.TextInput({"placeholder": "U8, U10, U12"}),
    )
    team = forms.IntegerField(
        label=_("Players who count for a school"),
        required=False,
        min_value=1,
        max_value=99,
        widget=forms.NumberInput({"placeholder": _USUAL_TEAM}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)

    def clean_ages(self) -> list[int]:
        text = self.cleaned_data["ages"]
        ages = [int(age) for age in re.findall(r"\d+", text)]
        if text and not (ages and all(1 < age < 100 for age in ages)):
            raise forms.ValidationError(_("Write age limits such as “U8, U10, U12”."))
        return ages

    def tables(self, tournament: Tournament, standings: Standings) -> dict[str, Any]:
        """`ages` and `clubs`, as the wall chart takes them. What cannot be had becomes the form's error."""
        self.full_clean()
        found: dict[str, Any] = {"ages": None, "clubs": ()}
        if ages := self.cleaned_data.get("ages"):
            try:
                found["ages"] = age_groups(tournament, standings, ages)
            except Refusal as refusal:
                unborn = refusal.reason.key == "standings.ages_need_births"
                self.add_error("ages", _NO_BIRTHS if unborn else say(refusal))
        if len({tournament.entries[row.player].club for row in standings.rows} - {""}) > 1 and standings.round:
            found["clubs"] = club_table(tournament, standings, self.cleaned_data.get("team") or _USUAL_TEAM)
        return found


# An event's print-outs, on the club's paper and in the reader's language.


_SHEETS = {"pairings": (PrintOut.NAMES, PrintOut.TABLES), "slips": (PrintOut.SLIPS,)}


@needs(Right.RECORD)
def round_sheet(request: HttpRequest, pk: int, round: int, sheet: str) -> FileResponse:
    state = found(pk)
    if sheet not in _SHEETS or not 1 <= round <= state.released:
        raise Http404
    draw = Draw.of(round, released_pairings(state, round))
    return download(state, round_pdf(state.tournament, draw, _SHEETS[sheet], **_style()), sheet, round)


@needs(Right.RECORD)
def name_cards(request: HttpRequest, pk: int) -> FileResponse:
    state = found(pk)
    return download(state, name_cards_pdf(state.tournament, **_style()), "name-cards")


@needs(Right.RECORD)
def wall_chart(request: HttpRequest, pk: int) -> FileResponse:
    state = found(pk)
    tournament, table = state.tournament, state.standings()
    prizes = PrizesForm(request).tables(tournament, table)
    if state.teams:
        teams = team_standings(state.teams)
        prizes |= {"teams": teams, "boards": prizes_of(state.teams, teams), "clubs": ()}
    return download(state, wall_chart_pdf(StandingsReport(tournament, table, **prizes), **_style()), "wall-chart")


def download(state: EventState, content: bytes, *words: object, ending: str = "pdf") -> FileResponse:
    name = slugify(state.tournament.event.name, allow_unicode=True)[:60] or "event"
    return file_named(content, name, *words, ending=ending)


def _style() -> dict[str, Any]:
    return {"paper": style().paper, "language": language()}


# Closing an event, and all that comes of it.


@needs(Right.ORGANISE)
def finish(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    if request.method == "POST":
        with refusals_told(request):
            closing.finish(actor_of(request), pk, unplayed=frozenset(map(number, request.POST.getlist("unplayed"))))
        return redirect("events:finish", pk)
    known = people(state)
    context: dict[str, Any] = {
        "open_games": [(game, known[game.white], known[game.black]) for game in state.tournament.missing_results()]
    }
    if state.released:
        awards = event_awards(pk) if closing.gives_awards(state) else Awards()
        standings, due = state.standings(), accounts.fees(event=pk)
        prizes = (form := PrizesForm(request)).tables(state.tournament, standings)
        divisions = [*standings.divisions, *(prizes["ages"].divisions if prizes["ages"] else ())]
        earned = (line for line in awards.lines if line.state not in (State.NOTHING, State.REVOKED, State.UNPLAYED))
        context |= {
            **prizes,
            **overview(settled(state)),
            "prizes_form": form,
            "earned": sorted(earned, key=lambda line: search_words(line.player.name)),
            "issued": awards.having(State.ISSUED, State.FLAGGED),
            "unissued": awards.having(State.READY),
            "flagged": awards.having(State.FLAGGED),
            "unplayed": awards.having(State.UNPLAYED),
            "notes": awards.notes,
            "fees": due and accounts.totals(due),
            "podiums": [(it, [(row, known[row.player]) for row in it.rows if row.place <= 3]) for it in divisions],
        }
    if state.managed.closed:
        lists = [(it, [(known[move.player], move) for move in it.movements]) for it in closing.outcomes(state)]
        context |= {"lists": lists, "files": federation.listed(state.tournament, state.rules)}
    return page(request, state, "finish", "finish", **context)


@needs(Right.ORGANISE)
@require_POST
def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    closing.reopen(actor_of(request), pk)
    return redirect("events:current", pk)
