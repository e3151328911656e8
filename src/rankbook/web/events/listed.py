"""Finding a player in a federation's list, and matching an event's players with it."""

from collections import Counter
from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.matching.matcher import Ground, MatchVerdict
from rankbook.club.book.models import EventRow
from rankbook.club.book.records import event_record
from rankbook.club.events.federation import (
    Lookup,
    can_reseed,
    enter_listed,
    listed_player,
    look_up,
    match_listed,
    take_list,
)
from rankbook.club.events.state import EventState
from rankbook.club.federations import ratings, store
from rankbook.club.federations.models import scale_title
from rankbook.formats.federation_lists import ListedPlayer
from rankbook.model.events import OfficialScale, Sport
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason
from rankbook.tournament.tournament import Tournament
from rankbook.web.events.pages import event_page, found, page
from rankbook.web.federations.views import NAMES, federation_or_404
from rankbook.web.imports.review import ReviewForm, ReviewRow, particulars
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import described, posted, refusals
from rankbook.web.shell.tags import day
from rankbook.web.shell.words import refusals_told, say, tell

_MOST_ASKED, _MOST_OFFERED = 500, 8
"""Django takes 1000 fields in a form."""


def lists_context(tournament: Tournament) -> dict[str, Any]:
    """For `events/listed_search.html` and `events/listed_seeding.html`."""
    scale = tournament.setup.seeded_by
    return {"federation_lists": ratings.lists_for(tournament.sport, scale), "seeded_by": scale and scale_title(scale)}


def _name(listed: ListedPlayer) -> str:
    return f"{listed.family_name}, {listed.given_name}".strip(", ")


def _particulars(listed: ListedPlayer, today: date, scale: OfficialScale | None = None) -> str:
    fields = {known: field for keeps in ratings.KEEPS.values() for known, field in keeps.scales.items()}
    rating = getattr(listed, fields[scale] if scale else "rating") or listed.rating
    ended = date.fromisoformat(listed.expires) if "" < listed.expires < today.isoformat() else None
    parts = (
        listed.title,
        listed.rank,
        gettext("unrated") if rating is None else f"{rating:g}",
        listed.country,
        listed.club,
        listed.town,
        listed.born and gettext("born %(year)s") % {"year": listed.born},
        f"#{listed.number}",
        ended and gettext("membership ended %(day)s") % {"day": day(ended)},
    )
    return " · ".join(part for part in parts if part)


def _stored(federation: str, sport: Sport) -> store.StoredList:
    stored = store.stored_list(federation_or_404(federation))
    if not stored or ratings.KEEPS[stored.federation].sport is not sport:
        raise Http404
    return stored


def _home_country(tournament: Tournament) -> str:
    countries = Counter(player.country for player in tournament.players.values() if player.country)
    return tournament.event.country or next((country for country, _n in countries.most_common(1)), "")


@needs(Right.ORGANISE)
def search(request: HttpRequest, pk: int) -> HttpResponse:
    tournament, text = found(pk).tournament, request.GET.get("listed", "").replace("\0", " ")[:200]
    scale, today, groups = tournament.setup.seeded_by, club_of(request).today(), []
    for stored in ratings.lists_for(tournament.sport, scale):
        detail = ratings.KEEPS[stored.federation].number
        entered = {getattr(player, detail) for player in tournament.players.values()} if detail else set()
        rows = [
            {
                "name": _name(one),
                "particulars": _particulars(one, today, scale),
                "url": reverse("events:enter-listed", args=(pk, stored.federation, one.number)),
                "is_entered": one.number in entered,
            }
            for one in stored.search(text, _home_country(tournament))
        ]
        groups += [(NAMES[stored.federation], rows)] if rows else []
    context = {"groups": groups, "has_searched": len(text.strip()) >= store.FEWEST_LETTERS}
    return render(request, "events/listed_found.html", context)


@needs(Right.ORGANISE)
@require_POST
def enter(request: HttpRequest, pk: int, federation: str, number: str) -> HttpResponse:
    """Straight from the search where the matcher has no doubt, and otherwise through the review screen."""
    state, from_search = found(pk), "listed" in request.POST
    stored = _stored(federation, state.tournament.sport)
    with refusals_told(request):
        match = match_listed(stored, listed_player(stored, number))
        asks = from_search and (match.verdict is MatchVerdict.ASK or match.ground is Ground.NEAR)
        initial = {"guests": "guests" in request.POST}
        form = ReviewForm(None if asks else request.POST, {0: match}, only_a_list=True, initial=initial)
        if not form.is_valid():
            return page(request, state, "review", "players", review=form)
        guest = request.session["listed_are_guests"] = form.cleaned_data["guests"]
        notes = enter_listed(actor_of(request), pk, stored, number, form.answers(), guest=guest)
        tell(request, messages.SUCCESS, notes[:1])
        tell(request, messages.WARNING, notes[1:])
    return redirect("events:add", pk)


class ListedForm(forms.Form):
    """The review screen turned round: for each of the club's players, which of the list's are they?"""

    seeded_by = forms.TypedChoiceField(
        label=_("Seed the event by"), required=False, coerce=OfficialScale, empty_value=None
    )

    def __init__(
        self, data: Any, tournament: Tournament, stored: store.StoredList, state: EventState | None, today: date
    ) -> None:
        super().__init__(data)
        self._tournament, self._today = tournament, today
        self._lookups = look_up(tournament, stored)
        self._asked = [it for it in self._lookups if it.candidates][:_MOST_ASKED]
        own, scales = tournament.setup.seeded_by, list(ratings.KEEPS[stored.federation].scales)
        seeding: Any = self.fields["seeded_by"]
        seeding.choices = {scale or "": say(scale_title(scale)) for scale in (None, own, *scales)}
        seeding.initial = own or (scales[0] if tournament.sport is Sport.GO else "")
        if not state:
            del self.fields["seeded_by"]
        for it in self._asked:
            offered = it.candidates[:_MOST_OFFERED]
            choices = {one.number: described(_name(one), _particulars(one, today, own)) for one in offered}
            self.fields[f"who-{it.player.id}"] = forms.ChoiceField(
                label=" · ".join(filter(None, (it.player.name, self._known(it)))),
                help_text=self._doubt(it),
                choices={**choices, "": described(_("None of these"), _("Nothing changes"))},
                initial=it.likely.number if it.likely else "",
                required=False,
                widget=forms.RadioSelect,
            )

    def _known(self, lookup: Lookup) -> str:
        entry, player = self._tournament.entries[lookup.player.id], self._tournament.players[lookup.player.id]
        return particulars(replace(player, rank=entry.rank, rating=entry.rating, club=entry.club))

    @staticmethod
    def _doubt(lookup: Lookup) -> str:
        if lookup.number:
            return gettext("The list does not have this name under the club's number for them.")
        if len(lookup.candidates) > _MOST_OFFERED:
            return gettext("The list has more such players. If none of these is right, give the player their number.")
        return ""

    def questions(self) -> list[forms.BoundField]:
        return [self[f"who-{it.player.id}"] for it in self._asked]

    def groups(self) -> dict[str, list[ReviewRow]]:
        """Those who need no answer: as the list has them, and those whom it does not have."""
        scale = self._tournament.setup.seeded_by
        return {
            "known": [
                ReviewRow(
                    0,
                    _name(it.listed),
                    _particulars(it.listed, self._today, scale),
                    [],
                    f"{it.player.name} · {self._known(it)}",
                )
                for it in self._lookups
                if it.listed
            ],
            "missing": [
                ReviewRow(0, it.player.name, self._known(it), [])
                for it in self._lookups
                if not (it.listed or it.candidates)
            ],
        }

    def numbers(self) -> dict[PlayerId, str]:
        answers = {it.player.id: self.cleaned_data[f"who-{it.player.id}"] for it in self._asked}
        sure = {it.player.id: it.listed.number for it in self._lookups if it.listed}
        return sure | {player: number for player, number in answers.items() if number}


@needs(Right.ORGANISE)
def match(request: HttpRequest, pk: int, federation: str) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    if event.is_loose:
        raise Http404
    tournament, state = Tournament.of(event_record(pk), pk), can_reseed(event)
    stored = _stored(federation, tournament.sport)
    format = request.GET.get("for", "")
    back = reverse("events:entries" if hasattr(event, "day") else "events:files", args=[pk])
    if format in ratings.FILE_FOR[tournament.sport].values() or format == "opengotha":
        back = reverse("events:check-file", args=[pk, format])
    form = ListedForm(posted(request), tournament, stored, state, club_of(request).today())
    if form.is_valid():
        with refusals(form):
            seeded_by = form.cleaned_data.get("seeded_by")
            notes: list[Reason] = take_list(actor_of(request), pk, stored, form.numbers(), seeded_by)
            tell(request, messages.SUCCESS, notes[:1])
            tell(request, messages.WARNING, notes[1:])
            return redirect(back)
    return event_page(request, event, "listed_match", "players", form=form, stored=stored, back=back)
