"""The three ways onto an entry list: a list, the club's players, and sign-ups. A doubt leads to the review screen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.files.base import ContentFile
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.importing import uploads
from rankbook.club.book.matching.matcher import Ground, MatchVerdict, PlayerMatch
from rankbook.club.book.models import PlayerRow, Status
from rankbook.club.book.players import present_players
from rankbook.club.events import entering, entries
from rankbook.club.events.entries import strengths
from rankbook.club.events.pasted import GUESSES, read_pasted
from rankbook.club.events.state import EventState
from rankbook.formats.exchange import is_exchange_file
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.events import Sport
from rankbook.model.players import Player
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.model.record import Record
from rankbook.web.events.listed import lists_context
from rankbook.web.events.pages import found, page
from rankbook.web.imports.review import ReviewForm, particulars
from rankbook.web.players.roster import EVERYBODY, PlayerFilter, plays
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import refusals_told, say, tell
from rankbook.web.shell.working import worked_out

LARGEST_LIST = 5_000_000
"""Bytes."""
MOST_TO_PICK = 900
"""At once: Django takes a form of up to a thousand fields."""
_MOST_JUDGED_AT_ONCE = 100
"""The ranks of a longer list follow the page, since each child's takes their last events to find."""
_FILE_LINES = 1_000_000
"""A file's players are numbered from here, and a pasted list's by their lines."""


class EntrantsForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("One player on each line"), required=False, max_length=300_000, strip=False
    )
    file = forms.FileField(
        label=gettext_lazy("Or a spreadsheet"),
        required=False,
        help_text=gettext_lazy(
            "Excel or CSV, with headings such as name, rank or rating, certificate, school and household."
        ),
    )

    def __init__(self, data: Any, files: Any, sport: Sport, **options: Any) -> None:
        super().__init__(data, files, **options)
        example = "Mei Lin 15k\nOmar Aziz 28k, Maple School" if sport is Sport.GO else "Mei Lin 1250\nOmar Aziz"
        self.fields["text"].widget = forms.Textarea({"rows": 8, "placeholder": example, "spellcheck": "false"})
        self.fields["text"].help_text = gettext("The name, then any rank or rating, school and birth year.")

    def clean(self) -> None:
        text, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if not (text.strip() or file or self.errors):
            raise forms.ValidationError(gettext("Type or paste some names, or choose a file."))
        if file and file.size > LARGEST_LIST:
            self.add_error("file", gettext("The file is too large for a list of players. Save the list alone, as CSV."))

    def sent(self) -> "_Sent":
        file = self.cleaned_data["file"]
        return _Sent(self.cleaned_data["text"], *((file.name, file.read()) if file else ()))


@dataclass(frozen=True)
class _Sent:
    text: str
    file_name: str = ""
    file: bytes = b""

    def keep(self, request: HttpRequest) -> UUID:
        files = [ContentFile(self.text.encode(errors="replace"), "list"), ContentFile(self.file, self.file_name)]
        return uploads.keep(signed_in(request).pk, files, None)

    @staticmethod
    def kept(upload: uploads.Upload) -> "_Sent":
        return _Sent(upload.content(0).decode(errors="replace"), upload.names[-1], upload.content(-1))


@dataclass
class _Reading:
    """A list as it was understood."""

    names: list[str] = field(default_factory=list)
    lines: dict[int, Player] = field(default_factory=dict)
    matches: dict[int, PlayerMatch] = field(default_factory=dict)
    guesses: dict[int, list[Reason]] = field(default_factory=lambda: defaultdict(list))
    """By line."""
    notes: list[Note] = field(default_factory=list)

    @property
    def is_clean(self) -> bool:
        has_doubts = any(match.verdict is MatchVerdict.ASK for match in self.matches.values())
        return not (has_doubts or self.guesses or any(note.reason.key in GUESSES for note in self.notes))

    def form(self, data: Any) -> ReviewForm:
        return ReviewForm(data, self.matches, notes=self.guesses, only_a_list=True)


def _read(request: HttpRequest, state: EventState, sent: _Sent) -> _Reading:
    reading, notes = _Reading(), list[Note]()
    if sent.text.strip():
        reading.names.append(gettext("Your list"))
        pasted = read_pasted(sent.text, reading.names[-1], entering.hints_for(state, club_of(request).today()))
        reading.lines, notes = dict(pasted.players), pasted.notes
    if is_exchange_file(sent.file):
        raise Refusal(Reason("exchange.list_alone"))
    if sent.file_name:
        reading.names.append(sent.file_name)
        sheet = read_sources([], Source.of(sent.file, sent.file_name))
        reading.lines |= {_FILE_LINES + number: player for number, player in sheet.players.items()}
        notes += sheet.notes
    reading.matches = entering.review(state, reading.lines)
    for note in notes:
        line = (note.place and note.place.line) or 0
        if note.reason.key not in GUESSES or line not in reading.matches:
            reading.notes.append(note)
        elif reading.matches[line].verdict is not MatchVerdict.SAME or note.reason.key == "pasted.year_guessed":
            reading.guesses[line].append(note.reason)  # a name that the club has was read rightly
    return reading


@needs(Right.ORGANISE)
def add(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    if request.method == "GET" and "strengths" in request.GET:
        rows = _pickable(state, PlayerFilter(request, usually=EVERYBODY))[:MOST_TO_PICK]
        members = worked_out(request, lambda: _with_strengths(state, list(rows)), gettext("Ranks and ratings"))
        return render(request, "events/strengths.html", {"members": members})
    form = EntrantsForm(posted(request), request.FILES or None, state.tournament.sport)
    if form.is_valid():
        if is_exchange_file((sent := form.sent()).file) and not sent.text.strip():
            key = uploads.keep(signed_in(request).pk, [ContentFile(sent.file, sent.file_name)], None)
            return redirect(reverse("exchange:receive", args=[key], query={"event": pk}))
        with refusals(form):
            reading = _read(request, state, sent)
            if "check" in request.POST or not reading.is_clean:
                return redirect("events:review", pk, sent.keep(request))
            notes = entering.add_list(actor_of(request), pk, Record(reading.lines), reading.names, {})
            return _entered(request, pk, [*notes, *reading.notes])
    return _add_page(request, state, form)


@needs(Right.ORGANISE)
@require_POST
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    """Shown under the box while a list is typed or pasted. It saves nothing."""
    state, context = found(pk), dict[str, Any]()
    if (form := EntrantsForm(request.POST, request.FILES or None, state.tournament.sport)).is_valid():
        try:
            reading = _read(request, state, form.sent())
            context = {"review": reading.form(None), "notes": list(map(say, reading.notes))}
        except Refusal as refusal:
            context = {"notes": list(map(say, refusal.problems[:20])), "refused": True}
    return render(request, "events/understood.html", context | {"looking": True})


@needs(Right.ORGANISE)
def review(request: HttpRequest, pk: int, key: UUID) -> HttpResponse:
    state = found(pk)
    if not (upload := uploads.find(signed_in(request).pk, key)):
        messages.info(request, gettext("That list is finished or has expired. If it is not entered, send it again."))
        return redirect("events:entries", pk)
    sent = _Sent.kept(upload)
    with refusals_told(request):
        if "change" not in request.GET:
            reading = _read(request, state, sent)
            if (form := reading.form(posted(request))).is_valid():
                with refusals(form):
                    answers, guests = form.answers(), form.cleaned_data["guests"]
                    record = Record(reading.lines)
                    notes = entering.add_list(actor_of(request), pk, record, reading.names, answers, guests=guests)
                    upload.discard()
                    return _entered(request, pk, notes)
            said = list(map(say, reading.notes))
            return page(request, state, "review", "players", review=form, notes=said, back=f"{request.path}?change")
    return _add_page(request, state, EntrantsForm(None, None, state.tournament.sport, initial={"text": sent.text}))


@needs(Right.ORGANISE)
@require_POST
def pick(request: HttpRequest, pk: int) -> HttpResponse:
    if not (chosen := dict.fromkeys(map(number, request.POST.getlist("player")))):
        messages.info(request, gettext("Tick the players to enter."))
        return redirect("events:add", pk)
    return _entered(request, pk, [*entries.add_entries(actor_of(request), pk, chosen)])


@needs(Right.ORGANISE)
@require_POST
def answer_sign_ups(request: HttpRequest, pk: int) -> HttpResponse:
    approved, declined = ([*map(number, request.POST.get(name, "").split())] for name in ("approve", "decline"))
    state = found(pk)
    with refusals_told(request):
        entering.decline(actor_of(request), pk, declined)
        if lines := {row.id: row.value() for row in state.managed.sign_ups.filter(id__in=approved)}:
            matches = entering.review(state, lines)
            is_reviewed = "reviewed" in request.POST
            asks = any(match.verdict is MatchVerdict.ASK for match in matches.values()) or "check" in request.GET
            form = ReviewForm(request.POST if is_reviewed or not asks else None, matches, only_a_list=True)
            if form.is_valid():
                with refusals(form):
                    answers, guests = form.answers(), form.cleaned_data["guests"]
                    return _entered(
                        request, pk, [*entering.approve(actor_of(request), pk, lines, answers, guests=guests)]
                    )
            return page(request, state, "review", "players", review=form, approving=" ".join(map(str, lines)))
    return redirect("events:entries", pk)


def waiting_sign_ups(state: EventState) -> list[dict[str, Any]]:
    """For `events/sign_ups.html`."""
    rows = {row.id: row for row in state.managed.sign_ups.all()}
    matches = entering.review(state, {id: row.value() for id, row in rows.items()}) if rows else {}
    members = present_players().filter(id__in=[match.player for match in matches.values() if match.player])
    usual = strengths(state, list(members)) if rows else {}
    return [
        {
            "asked": rows[id],
            "particulars": particulars(replace(match.written, rank=None, rating=None)),
            "verdict": match.verdict,
            "near": match.candidates[0].known.player.name if match.ground is Ground.NEAR else "",
            "is_entered": match.player in state.tournament.entries,
            "usual": usual.get(match.player or 0),
        }
        for id, match in matches.items()
    ]


def _entered(request: HttpRequest, pk: int, notes: Iterable[Reason | Note]) -> HttpResponse:
    first, *others = notes
    tell(request, messages.SUCCESS, [first])
    tell(request, messages.WARNING, others)
    return redirect("events:entries", pk)


def _add_page(request: HttpRequest, state: EventState, form: EntrantsForm) -> HttpResponse:
    return page(
        request, state, "add", "players", form=form, **_to_pick(request, state), **lists_context(state.tournament)
    )


def _to_pick(request: HttpRequest, state: EventState) -> Mapping[str, Any]:
    """Those who could be entered, each with the rank or rating that they would have. A large club narrows them."""
    narrowing = PlayerFilter(request, usually=EVERYBODY)
    listed = list((rows := _pickable(state, narrowing))[:MOST_TO_PICK])
    total, is_long = rows.count() if len(listed) == MOST_TO_PICK else len(listed), len(listed) > _MOST_JUDGED_AT_ONCE
    return {
        "members": [(row, "") for row in listed] if is_long else _with_strengths(state, listed),
        "strengths_query": is_long and urlencode([*narrowing.parameters(), ("strengths", "")]),
        "to_pick": total,
        "narrowing": narrowing if narrowing.is_narrowed or total > MOST_TO_PICK else None,
    }


def _pickable(state: EventState, narrowing: PlayerFilter) -> QuerySet[Any]:
    rows = narrowing.players().filter(plays(state.tournament.sport))
    return rows.exclude(id__in=state.tournament.entries).exclude(status=Status.LEFT)


def _with_strengths(state: EventState, listed: list[PlayerRow]) -> list[tuple[PlayerRow, str]]:
    usual = strengths(state, listed)
    return [(row, str(usual[row.id].rank or round(usual[row.id].rating or 0) or "")) for row in listed]
