"""The entry list, and each entry."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import operation
from rankbook.club.book.players import find_player
from rankbook.club.events import attendance, entries
from rankbook.club.events.planning import findings_of
from rankbook.club.events.sections import section_names, unplaced
from rankbook.club.events.state import EventState
from rankbook.club.events.strengths import strengths
from rankbook.tournament.sections import outside_limits
from rankbook.tournament.systems import system_of
from rankbook.web.events.entering import waiting_sign_ups
from rankbook.web.events.entry_forms import EntryForm
from rankbook.web.events.listed import lists_context
from rankbook.web.events.pages import found, page, people
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.forms import note_scale, posted, refusals
from rankbook.web.shell.notices import refusals_told, tell


@needs(Right.ORGANISE)
def index(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    tournament, waiting = state.tournament, waiting_sign_ups(state)
    if not (tournament.entries or waiting or state.day.closed):
        return redirect("events:add", pk)
    by_strength = request.GET.get("by", "strength" if system_of(tournament).starts_by_rank else "name") == "strength"
    rows = _rows(state, by_strength=by_strength)
    sections, waiting_for_one = section_names(state), set(unplaced(state))
    named = dict.fromkeys([*sections, *(row["entry"].section for row in rows)])
    groups = [
        (name, [row for row in rows if row["entry"].section == name and row["person"].id not in waiting_for_one])
        for name in named
    ]
    return page(
        request,
        state,
        "entries",
        "players",
        rows=rows,
        groups=[(name, members) for name, members in groups if name or members],
        unplaced=[row for row in rows if row["person"].id in waiting_for_one],
        sections=sections if any(sections) and not state.day.closed else [],
        by_strength=by_strength,
        sign_ups=waiting,
        findings=findings_of(state),
        **lists_context(tournament),
    )


def _rows(state: EventState, *, by_strength: bool) -> list[dict[str, Any]]:
    tournament, system, known = state.tournament, system_of(state.tournament), people(state)
    outside = outside_limits(tournament)
    starts = system.score(tournament, 0) if system.starts_by_rank else {}
    return [
        {
            "person": known[player],
            "entry": (entry := tournament.entries[player]),
            "born": tournament.players[player].birth_year,
            "start": starts.get(player),
            "group": state.rules.group(entry.rank).name if state.rules and entry.rank else "",
            "withdrawn": state.has_withdrawn(player),
            "away": sorted(entry.absent.intersection(state.rounds_left)),
            "problems": outside.get(player, ()),
        }
        for player in (system.start_order(tournament) if by_strength else known)
    ]


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    state = found(pk)
    if player not in state.tournament.entries:
        raise Http404
    form = EntryForm(posted(request), state, player)
    if form.is_valid():
        with refusals(form):
            with operation(actor_of(request)) as op:
                notes = entries.edit_entry(op.actor, pk, player, **form.changes())
                attendance.plan_rounds(op.actor, pk, player, form.plans())
                entries.keep_apart(op.actor, pk, player, form.cleaned_data["apart"])
            messages.success(request, _("Saved the entry of %(name)s.") % {"name": state.tournament.name(player)})
            tell(request, messages.WARNING, notes)
            note_scale(request, form)
            return redirect("events:entries", pk)
    held = strengths(state, [find_player(player)])[player].held
    details = {"person": people(state)[player], "held": held, "has_played": bool(state.tournament.cards[player])}
    more = {"withdrawn": state.has_withdrawn(player)}
    return page(request, state, "entry", "players", form=form, **details, **more)


@needs(Right.ORGANISE)
@require_POST
def withdraw(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    with refusals_told(request):
        attendance.withdraw(actor_of(request), pk, player)
        messages.success(request, _("%(name)s will not be paired from now on.") % {"name": find_player(player).name})
    return redirect("events:entries", pk)
