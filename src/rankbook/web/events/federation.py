"""The federations' files of an event, and the check before one is downloaded."""

import re
from datetime import date
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.validators import RegexValidator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.status import State, event_awards
from rankbook.club.book.events import edit_event
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import edit_player
from rankbook.club.book.records import event_record
from rankbook.club.events import closing, federation
from rankbook.club.federations import ratings
from rankbook.club.federations.ratings import FILE_FOR, chosen_federations
from rankbook.formats.needs import Gap
from rankbook.formats.spellings import is_latin
from rankbook.model.events import Sport
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament
from rankbook.web.events.pages import event_page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.forms import DateInput, RankInput, optional_text, posted, refusals
from rankbook.web.shell.words import refusals_told, say

# The federations' files of any event, and finishing one that was not run here.


@needs(Right.ORGANISE)
def index(request: HttpRequest, pk: int) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    if hasattr(event, "day"):
        return redirect("events:finish", pk)
    if request.method == "POST":
        with refusals_told(request):
            if "issue" not in request.POST:
                (closing.reopen if "reopen" in request.POST else closing.close)(actor_of(request), pk)
            elif count := closing.finish(actor_of(request), pk):
                done = ngettext("Issued %(count)d certificate.", "Issued %(count)d certificates.", count)
                messages.success(request, done % {"count": count})
        return redirect("events:files", pk)
    tournament, rules = tournament_of(event)
    files = listed(tournament, rules) if tournament.games else []
    unissued = 0 if event.closed else len(event_awards(pk).having(State.READY))
    return event_page(request, event, "files", "files", files=files, unissued=unissued)


@needs(Right.ORGANISE)
def download(request: HttpRequest, pk: int, format: str) -> FileResponse | HttpResponse:
    tournament, rules = tournament_of(get_object_or_404(EventRow, pk=pk))
    if (kind := federation.FILES[tournament.sport].get(format)) is None:
        raise Http404
    section, champions_by = request.GET.get("section"), rules if "champions" in request.GET else None
    with refusals_told(request):
        written = federation.federation_file(tournament, format, section=section, champions_by=champions_by)
        words = (slugify(word or "", allow_unicode=True)[:60] for word in (tournament.event.name, section))
        part = "champions" if champions_by else "results"
        return file_named(written.data, *filter(None, words), part, ending=kind.ending)
    return redirect("events:files", pk)


def listed(tournament: Tournament, rules: CgaSettings | None) -> list[dict[str, Any]]:
    """For `file_list.html`. That of the club's own federation comes first."""
    own = FILE_FOR[tournament.sport].get(chosen_federations().get(tournament.sport, ""))
    return [
        described(tournament, rules, format) | {"gaps": len(federation.lacks(tournament, format)), "own": format == own}
        for format in sorted(federation.FILES[tournament.sport], key=lambda format: format != own)
    ]


def described(tournament: Tournament, rules: CgaSettings | None, format: str) -> dict[str, Any]:
    """For `file_links.html`."""
    return {
        "format": format,
        "name": federation.FILES[tournament.sport][format].title,
        "parts": federation.parts(tournament, format),
        "champions": federation.has_champions(tournament, rules),
    }


def tournament_of(event: EventRow) -> tuple[Tournament, CgaSettings | None]:
    """With the rules of its rank groups, if it has any."""
    if event.is_loose:
        raise Http404
    tournament = Tournament.of(event_record(event.id), event.id)
    rulebook = rulebook_on(None, tournament.first_day or date.max)
    return tournament, system_of(tournament).group_rules(rulebook.settings if rulebook else None)


# The check before a federation's file is downloaded: what the event lacks, with the fields to give it in.


_MOST_OF_A_KIND = 200
"""Django takes 1000 fields in a form. The rest are asked for once these are saved."""
_OF_THE_EVENT = {
    "start": _("Day"),
    "place": _("Town"),
    "country": _("Country"),
    "director": _("Chief arbiter"),
    "time_control": _("Time control"),
    "komi": _("Komi in even games"),
}
_NUMBERS = ("fide_id", "egf_pin", "aga_id", "ffg_licence")
_EVERYBODY = "everybody"


class CheckedPart(NamedTuple):
    reason: Reason
    fields: list[forms.BoundField]


class GapsForm(forms.Form):
    """Any field may be left as it is, so that what is known can be saved while the rest is found out."""

    def __init__(self, data: Any, tournament: Tournament, gaps: list[Gap]) -> None:
        super().__init__(data)
        self._tournament, self._gaps = tournament, gaps
        self._names: list[list[str]] = []
        for gap in gaps:
            before = len(self.fields)
            if gap.field and not gap.players:
                self._add(gap.field, gap, _OF_THE_EVENT[gap.field], getattr(tournament.event, gap.field))
            if gap.field == "country" and len(gap.players) > 1:
                self._add(f"country-{_EVERYBODY}", gap, _("Everybody left blank below"), "")
            for id in gap.players[:_MOST_OF_A_KIND]:
                now = "" if gap.field in ("name", "rank") else getattr(tournament.players[id], gap.field)
                self._add(f"{gap.field}-{id}", gap, tournament.name(id), now)
            self._names.append(list(self.fields)[before:])

    def _add(self, name: str, gap: Gap, label: Any, now: object) -> None:
        field: forms.Field
        if gap.field == "start":
            field = forms.DateField(label=label, required=False, widget=DateInput)
        elif gap.field == "komi":
            field = forms.FloatField(label=label, required=False, min_value=-99, max_value=99)
        elif gap.field == "rank":
            field = RankInput(label=label, required=False)
        else:
            field = optional_text(label, 40 if gap.field in _NUMBERS else 200)
        if gap.field == "name":
            field.help_text = _("Family name, given name")
        if gap.pattern:
            field.validators.append(
                RegexValidator(
                    rf"\A(?:{gap.pattern})\Z|\A{re.escape(str(now))}\Z", _("That is not how the federation writes it.")
                )
            )
        self.fields[name], self.initial[name] = field, now

    def parts(self) -> list[CheckedPart]:
        return [
            CheckedPart(gap.reason, [self[name] for name in names])
            for gap, names in zip(self._gaps, self._names, strict=True)
        ]

    def clean(self) -> None:
        for name, typed in list(self.cleaned_data.items()):
            if name.startswith("name-") and not is_latin(typed):
                self.add_error(name, _("Write it in Latin letters."))

    def save(self, actor: Actor, event: int) -> bool:
        """Whether anything was given. A field that another page has filled since is no longer in the form."""
        given = {name: self.cleaned_data[name] for name in self.changed_data if name in self.data}
        if country := given.pop(f"country-{_EVERYBODY}", ""):
            lacking = next(gap.players for gap in self._gaps if gap.field == "country" and gap.players)
            given |= {name: country for id in lacking if not self.cleaned_data.get(name := f"country-{id}")}
        with operation(actor):
            for name, typed in given.items():
                field, _dash, id = name.partition("-")
                change: Any = {field: typed.upper() if field == "country" else typed}
                if not id:
                    edit_event(actor, event, **change)
                elif field == "name":
                    edit_player(actor, int(id), aliases=[*self._tournament.players[int(id)].aliases, typed])
                elif field == "rank":
                    edit_player(actor, int(id), rank=typed, figures_for=Sport.GO)
                else:
                    edit_player(actor, int(id), **change)
        return bool(given)


@needs(Right.ORGANISE)
def check(request: HttpRequest, pk: int, format: str) -> HttpResponse:
    event = get_object_or_404(EventRow, pk=pk)
    tournament, rules = tournament_of(event)
    if format not in federation.FILES[tournament.sport]:
        raise Http404
    gaps = federation.lacks(tournament, format)
    form = GapsForm(posted(request), tournament, gaps)
    if form.is_valid():
        with refusals(form):
            if form.save(actor_of(request), pk):
                messages.success(request, gettext("Saved."))
            return redirect(request.path)
    file, asks_numbers = described(tournament, rules, format), any(gap.field in _NUMBERS for gap in gaps)
    lists = [
        it
        for it in ratings.lists_for(tournament.sport)
        if any(ratings.KEEPS[it.federation].number == gap.field for gap in gaps if gap.field)
    ]
    context = {"form": form, "file": file, "lists": lists, "suggest_list": asks_numbers and not lists}
    tab = "finish" if hasattr(event, "day") else "files"
    return event_page(request, event, "file_check", tab, notes=_notes(tournament, event, format), **context)


def _notes(tournament: Tournament, event: EventRow, format: str) -> list[str]:
    """What the format cannot hold, or why it cannot be written."""
    parts, notes = federation.parts(tournament, format), list[Any]()
    for section in [None] if None in parts else parts:
        try:
            notes += federation.federation_file(tournament, format, section=section).notes
        except Refusal as refusal:
            notes += [problem.reason for problem in refusal.problems[:5]]
    if format == "trf" and event.paired_here and not (tournament.setup.seeded_by or "").startswith("fide"):
        notes.append(Reason("federation.not_fides_ratings"))
    return list(dict.fromkeys(say(note) for note in notes if not note.key.startswith("needs.")))
