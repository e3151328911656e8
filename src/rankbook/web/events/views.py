from typing import Any

from django.db.models import Count, F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.aliases import kept_id, played_by
from rankbook.club.book.events import latest_events
from rankbook.club.book.models import EntryRow, EventRow, GameRow
from rankbook.club.book.records import counted_games
from rankbook.club.events.closing import event_report
from rankbook.club.events.planning import under_way
from rankbook.model.players import name_key
from rankbook.model.reasons import Refusal
from rankbook.web.events import cross_table
from rankbook.web.events.cross_table import overview
from rankbook.web.events.pages import event_page
from rankbook.web.results.showing import games_page
from rankbook.web.shell.access import needs
from rankbook.web.shell.asking import number_in, page_of, search_in

_MOST_ROUND_TABS = 40


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    events, search = latest_events(), search_in(request)
    for word in name_key(search.replace("\0", " ")).split():
        events = events.filter(key__contains=word)
    running = [] if search else under_way()
    events = events if search else events.filter(lesson=None)
    page = page_of(request, events.exclude(id__in=[event.id for event in running]), 30)
    played = counted_games().filter(black__isnull=False)
    games, entries = (
        dict(rows.filter(event__in=list(page)).order_by().values_list("event").annotate(Count("id")))
        for rows in (played, EntryRow.objects.all())
    )
    rows = [(event, entries.get(event.id), games.get(event.id, 0)) for event in page]
    context = {"title": _("Events"), "page": page, "rows": rows, "under_way": running if page.number == 1 else []}
    return render(request, "events/index.html", context)


@needs(Right.READ)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    try:
        placed = event_report(event)
    except Refusal as refusal:
        return _page(request, "show", event, problems=refusal.problems[:10])
    if placed is None:
        return _games(request, event, only=not hasattr(event, "day"))
    tournament, table = placed.tournament, placed.standings
    divisions = cross_table.divisions(tournament, table, search_in(request))
    rounds = range(1, table.round + 1)
    shown = overview(tournament) | {"remarks": placed.remarks, "entrants": tournament.entries}
    return _page(request, "show", event, table=table, divisions=divisions, rounds=rounds, **shown)


@needs(Right.READ)
def games(request: HttpRequest, pk: int) -> HttpResponse:
    return _games(request, get_object_or_404(EventRow, pk=pk))


@needs(Right.READ)
def card(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    """One player's event."""
    event = get_object_or_404(EventRow, pk=pk)
    if (placed := event_report(event)) is None:
        return redirect("events:show", event.id)
    player = kept_id(player)
    if (row := next((row for row in placed.standings.rows if row.player == player), None)) is None:
        raise Http404
    own = counted_games().filter(played_by([player]), event=event)
    line = cross_table.line(placed.tournament, placed.standings, row)
    return _page(
        request, "card", event, title=line["name"], line=line, table=placed.standings, **games_page(request, own)
    )


def _games(request: HttpRequest, event: EventRow, *, only: bool = False) -> HttpResponse:
    rows = GameRow.objects.filter(event=event, void=False)
    rounds = list(rows.order_by("round").values_list("round", flat=True).distinct()[: _MOST_ROUND_TABS + 1])
    if not rounds or None in rounds or len(rounds) > _MOST_ROUND_TABS:
        return _page(request, "games", event, only=only, **games_page(request, rows.order_by("-position")))
    shown = asked if (asked := number_in(request, "round")) in rounds else rounds[-1]
    rows = rows.filter(round=shown).order_by(F("table").asc(nulls_last=True), "position")
    return _page(request, "games", event, only=only, rounds=rounds, in_round=shown, **games_page(request, rows, 200))


def _page(request: HttpRequest, template: str, event: EventRow, **context: Any) -> HttpResponse:
    return event_page(request, event, template, "standings", **context)
