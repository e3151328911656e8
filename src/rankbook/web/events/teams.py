"""A team event's own pages: choosing its kind, the squads, and a round's line-ups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.events import teams
from rankbook.club.events.state import EventState
from rankbook.model.events import Team
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.events.kinds import TEAM_TEMPLATES
from rankbook.web.events.pages import found, page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import refusals_told


@needs(Right.ORGANISE)
def kinds(request: HttpRequest) -> HttpResponse:
    sports = club_of(request).sports
    offered = {key: it for key, it in TEAM_TEMPLATES.items() if not sports or it.event.sport in (None, *sports)}
    return render(request, "events/team_kinds.html", {"title": _("Team event"), "templates": offered})


@needs(Right.ORGANISE)
def squads(request: HttpRequest, pk: int) -> HttpResponse:
    if not (state := found(pk)).has_teams:
        raise Http404
    if request.method == "POST":
        with refusals_told(request):
            teams.set_teams(actor_of(request), pk, _changed(state, request.POST), request.POST.get("version", ""))
        team = number(request.POST.get("team"))
        return redirect(reverse("events:teams", args=[pk]) + (f"#team-{team}" if team else ""))
    tournament = state.tournament

    def named(players: Sequence[int]) -> list[tuple[int, str, str]]:
        return [(player, tournament.name(player), tournament.strength(player)) for player in players]

    loose = teams.without_team(tournament)
    return page(
        request,
        state,
        "teams",
        "teams",
        squads=[(team.name, named(team.players)) for team in tournament.event.teams],
        boards=state.teams.rules.boards if state.teams else 0,
        loose=named(loose),
        has_schools=any(tournament.entries[player].club for player in loose),
        version=teams.squads_version(state),
    )


def _changed(state: EventState, given: QueryDict) -> list[Team]:
    """The teams as one button leaves them."""
    listed, index = list(state.tournament.event.teams), number(given.get("team")) - 1
    if "schools" in given:
        return teams.with_schools(state.tournament)
    if "join" in given:
        picked = set(map(number, given.getlist("player")))
        if not (joining := tuple(it for it in teams.without_team(state.tournament) if it in picked)):
            raise Refusal(Reason("squads.nobody_picked"))
        if index < 0:
            return [*listed, Team(given.get("name", "").strip() or _("Team %s") % (len(listed) + 1), joining)]
    if not 0 <= index < len(listed):
        raise Refusal(Reason("squads.changed"))
    team, players = listed[index], list(listed[index].players)
    if "join" in given:
        players += joining
    elif (player := number(given.get("out"))) in players:
        players.remove(player)
    elif (player := number(given.get("up"))) in players[1:]:
        players.insert(players.index(player) - 1, players.pop(players.index(player)))
    listed[index] = replace(team, name=given.get("name", "") if "rename" in given else team.name, players=(*players,))
    if "seed" in given and index:
        listed.insert(index - 1, listed.pop(index))
    elif "remove" in given:
        del listed[index]
    return listed


class LineupForm(forms.Form):
    def __init__(self, data: Any, state: EventState, team: int) -> None:
        super().__init__(data)
        tournament, present = state.tournament, set(state.present)
        here = [player for player in tournament.event.teams[team - 1].players if player in present]
        choices = [*((player, tournament.name(player)) for player in here), (NOBODY, _("Nobody"))]
        for board, player in enumerate(teams.coming_lineup(state, team), 1):
            label = _("Board %(number)s") % {"number": board}
            field = forms.TypedChoiceField(label=label, choices=choices, coerce=int, initial=player)
            self.fields[f"board{board}"] = field


@needs(Right.ORGANISE)
def lineup(request: HttpRequest, pk: int, round: int, team: int) -> HttpResponse:
    state = found(pk)
    if not (state.teams and team in state.teams.teams):
        raise Http404
    if round != state.coming or not state.rounds_left or state.managed.closed:
        return redirect("events:current", pk)
    form = LineupForm(posted(request), state, team)
    if form.is_valid():
        with refusals(form):
            players = None if "usual" in request.POST else list(form.cleaned_data.values())
            teams.set_lineup(actor_of(request), pk, round, team, players)
            messages.success(request, _("Saved."))
            return redirect("events:draft" if state.draft else "events:attendance", pk, round)
    return page(request, state, "lineup", "rounds", round=round, step=1, form=form, team=state.teams.name(team))
