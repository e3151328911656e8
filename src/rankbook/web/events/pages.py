"""What an event's pages share: finding it, its frame, and its players and tables as templates draw them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from rankbook.club.awards.models import EventHost
from rankbook.club.book.models import EventRow
from rankbook.club.book.names import search_words
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.pairings import PairingView
from rankbook.club.events.round_days import playing_day
from rankbook.club.events.state import EventState, state_of
from rankbook.model.players import PlayerId
from rankbook.tournament.draw import conditions
from rankbook.web.events.setup_form import RULE_SETS
from rankbook.web.shell.club import club_of
from rankbook.web.shell.words import say, sport_of


class Entrant(NamedTuple):
    id: PlayerId
    name: str
    strength: str
    """The rank or the rating, after any team."""

    def __str__(self) -> str:
        return f"{self.name} ({self.strength})" if self.strength else self.name


def found(pk: int) -> EventState:
    return state_of(get_object_or_404(ManagedEvent, pk=pk).pk)


def event_page(request: HttpRequest, event: EventRow, template: str, tab: str, /, **context: Any) -> HttpResponse:
    frame = {
        "title": str(event),
        "event": event,
        "sport": sport_of(event),
        "tab": tab,
        "held_elsewhere": EventHost.objects.filter(event=event).exists,
        "rule_set": RULE_SETS.get(event.setup.rule_set),
    }
    return render(request, f"events/{template}.html", frame | context)


def page(request: HttpRequest, state: EventState, template: str, tab: str, /, **context: Any) -> HttpResponse:
    """Of an event that is run here."""
    if round := context.get("round"):
        context["round_day"] = playing_day(state, club_of(request).today(), round)
    return event_page(request, state.managed.event, template, tab, **{"state": state} | context)


def people(state: EventState, names: Mapping[PlayerId, str] | None = None) -> dict[PlayerId, Entrant]:
    """Every entrant in order of name: their full one, unless others are given."""
    tournament = state.tournament
    teams = tournament.event.teams_of_players(state.released)
    beside = {id: " · ".join(filter(None, (teams.get(id), tournament.strength(id)))) for id in tournament.entries}
    listed = [Entrant(id, names[id] if names else tournament.name(id), beside[id]) for id in tournament.entries]
    return {person.id: person for person in sorted(listed, key=lambda person: search_words(person.name))}


def table(seat: PairingView, known: Mapping[PlayerId, Entrant], **more: Any) -> dict[str, Any]:
    return {"seat": seat, "white": known.get(seat.white), "black": known.get(seat.black), "terms": terms(seat), **more}


def terms(seat: PairingView) -> str:
    parts = [*conditions(seat.handicap, seat.komi, seat.size), *filter(None, [seat.time_control])]
    return " · ".join(part if isinstance(part, str) else say(part) for part in parts)
