"""The entry list, and each entry."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import operation
from rankbook.club.book.players import find_player, present_players
from rankbook.club.events import attendance, entries, sign_ups
from rankbook.club.events.pasted import read_pasted
from rankbook.club.events.planning import findings_of
from rankbook.club.events.sections import section_names, unplaced
from rankbook.club.events.state import EventState
from rankbook.club.events.strengths import strengths
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.players import name_key
from rankbook.model.reasons import Note, Reason
from rankbook.tournament.standings.limits import outside_limits
from rankbook.tournament.systems import system_of
from rankbook.web.events.entry_forms import EntryForm
from rankbook.web.events.forms import EntrantsForm
from rankbook.web.events.pages import found, page, people
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.forms import note_scale, posted, refusals
from rankbook.web.shell.notices import refusals_told, tell

_MOST_TO_PICK = 900
"""Django takes a form of up to a thousand fields."""


@needs(Right.ORGANISE)
def index(request: HttpRequest, pk: int) -> HttpResponse:
    progress = found(pk)
    tournament, waiting = progress.tournament, list(progress.day.sign_ups.all())
    if not (tournament.entries or waiting or progress.day.closed):
        return redirect("events:add", pk)
    by_strength = request.GET.get("by", "strength" if system_of(tournament).starts_by_rank else "name") == "strength"
    rows = _rows(progress, by_strength=by_strength)
    sections, waiting_for_one = section_names(progress), set(unplaced(progress))
    named = dict.fromkeys([*sections, *(row["entry"].section for row in rows)])
    groups = [
        (name, [row for row in rows if row["entry"].section == name and row["person"].id not in waiting_for_one])
        for name in named
    ]
    members = {row.key: row for row in present_players().filter(key__in=[name_key(it.name) for it in waiting])}
    usual = strengths(progress, members.values()) if members else {}
    asking = [(it, member := members.get(name_key(it.name)), member and usual[member.id]) for it in waiting]
    return page(
        request,
        progress,
        "entries",
        "players",
        rows=rows,
        groups=[(name, members) for name, members in groups if name or members],
        unplaced=[row for row in rows if row["person"].id in waiting_for_one],
        sections=sections if any(sections) and not progress.day.closed else [],
        by_strength=by_strength,
        sign_ups=asking,
        findings=findings_of(progress),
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
def add(request: HttpRequest, pk: int) -> HttpResponse:
    progress = found(pk)
    form = EntrantsForm(posted(request), request.FILES or None, progress.tournament.sport)
    if form.is_valid():
        with refusals(form):
            lists, notes = {}, list[Reason | Note]()
            if (text := form.cleaned_data["text"]).strip():
                lists[_("Your list")] = read_pasted(text, _("Your list"))
            if file := form.cleaned_data["file"]:
                lists[file.name] = read_sources([], Source.of(file.read(), file.name))
            with operation(actor_of(request)) as op:
                for name, record in lists.items():
                    notes += [*entries.add_list(op.actor, pk, record, [name]), *record.notes]
            return _entered(request, pk, notes)
    return page(request, progress, "add", "players", form=form, members=_members(progress))


@needs(Right.ORGANISE)
@require_POST
def pick(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = dict.fromkeys(map(number, request.POST.getlist("player")))
    return _entered(request, pk, [*entries.add_entries(actor_of(request), pk, chosen)])


@needs(Right.ORGANISE)
@require_POST
def answer_sign_ups(request: HttpRequest, pk: int) -> HttpResponse:
    approved, declined = ([*map(number, request.POST.get(name, "").split())] for name in ("approve", "decline"))
    with refusals_told(request):
        sign_ups.decline(actor_of(request), pk, declined)
        if approved:
            return _entered(request, pk, [*sign_ups.approve(actor_of(request), pk, approved)])
    return redirect("events:entries", pk)


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    progress = found(pk)
    if player not in progress.tournament.entries:
        raise Http404
    form = EntryForm(posted(request), progress, player)
    if form.is_valid():
        with refusals(form):
            with operation(actor_of(request)) as op:
                notes = entries.edit_entry(op.actor, pk, player, **form.changes())
                attendance.plan_rounds(op.actor, pk, player, form.plans())
                entries.keep_apart(op.actor, pk, player, form.cleaned_data["apart"])
            messages.success(request, _("Saved the entry of %(name)s.") % {"name": progress.tournament.name(player)})
            tell(request, messages.WARNING, notes)
            note_scale(request, form)
            return redirect("events:entries", pk)
    held = strengths(progress, [find_player(player)])[player].held
    details = {"person": people(progress)[player], "held": held, "has_played": bool(progress.tournament.cards[player])}
    more = {"withdrawn": progress.has_withdrawn(player)}
    return page(request, progress, "entry", "players", form=form, **details, **more)


@needs(Right.ORGANISE)
@require_POST
def withdraw(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    with refusals_told(request):
        attendance.withdraw(actor_of(request), pk, player)
        messages.success(request, _("%(name)s will not be paired from now on.") % {"name": find_player(player).name})
    return redirect("events:entries", pk)


def _entered(request: HttpRequest, pk: int, notes: list[Reason | Note]) -> HttpResponse:
    tell(request, messages.SUCCESS, notes[:1])
    tell(request, messages.WARNING, notes[1:])
    return redirect("events:entries", pk)


def _members(progress: EventState) -> list[tuple[object, str]]:
    """Those of the club who could be entered, each with the rank or rating that they would have."""
    rows = (
        present_players().filter(sport__in=(progress.tournament.sport, "")).exclude(id__in=progress.tournament.entries)
    )
    usual = strengths(progress, listed := list(rows[:_MOST_TO_PICK]))
    return [(row, str(usual[row.id].rank or round(usual[row.id].rating or 0) or "")) for row in listed]
