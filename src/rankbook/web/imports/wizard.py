"""The steps between an upload and its import. Each reads the files again."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date
from functools import wraps
from itertools import islice
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.issuing import import_warnings
from rankbook.club.book.events import date_doubt
from rankbook.club.book.importing import uploads
from rankbook.club.book.importing.applying import Imported, apply_import, differences, summary
from rankbook.club.book.importing.plan import Choices, ImportPlan, plan_import
from rankbook.club.book.importing.players import is_only_a_list
from rankbook.club.book.importing.uploads import MOST_MEGABYTES, Upload
from rankbook.club.book.models import Club, EventRow, GameRow, Import
from rankbook.club.book.players import present_players
from rankbook.club.book.undoing import undo_import
from rankbook.formats.exchange import is_exchange_file
from rankbook.formats.source import Source
from rankbook.model.games import UNDATED
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.model.record import Record
from rankbook.web.imports.review import ReviewForm
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.asking import page_of
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import described, optional_text, posted, refusals
from rankbook.web.shell.tags import day
from rankbook.web.shell.words import RESULTS, SPORTS, say

_ENCODINGS = {
    "": gettext_lazy("Let Rankbook decide"),
    "cp1252": gettext_lazy("Western European"),
    "gb18030": gettext_lazy("Simplified Chinese"),
    "cp950": gettext_lazy("Traditional Chinese"),
    "cp932": gettext_lazy("Japanese"),
    "cp949": gettext_lazy("Korean"),
    "cp1250": gettext_lazy("Central European"),
    "cp1251": gettext_lazy("Cyrillic"),
    "cp1253": gettext_lazy("Greek"),
    "cp1254": gettext_lazy("Turkish"),
    "cp1255": gettext_lazy("Hebrew"),
    "cp1256": gettext_lazy("Arabic"),
    "cp1257": gettext_lazy("Baltic"),
    "cp1258": gettext_lazy("Vietnamese"),
    "cp874": gettext_lazy("Thai"),
    "mac_roman": gettext_lazy("Western European, from an old Mac"),
}


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or ()]


_FORMATS = {
    "go": gettext_lazy("Excel, CSV, OpenGotha, Pairgoth, EGD, AGA, SGF or a zip of them. Up to 100 files at once."),
    "chess": gettext_lazy("Excel, CSV, TRF, PGN or a zip of them. Up to 100 files at once."),
}


class UploadForm(forms.Form):
    results = FilesField(
        label=gettext_lazy("Results or a list of players"),
        required=False,
        help_text=gettext_lazy(
            "Excel, CSV, OpenGotha, Pairgoth, EGD, AGA, SGF, TRF, PGN or a zip of them. Up to 100 files at once."
        ),
    )
    sheet = forms.FileField(
        label=gettext_lazy("Players sheet"),
        required=False,
        help_text=gettext_lazy("One row for each player: name, and any of club, rank, rating, certificate and titles."),
    )

    def offer(self, sport: str) -> None:
        """Names only the formats of a club's one game. The others are still read."""
        if sport in _FORMATS:
            self.fields["results"].help_text = _FORMATS[sport]

    def clean(self) -> None:
        sent = [*self.cleaned_data.get("results", ()), *filter(None, [self.cleaned_data.get("sheet")])]
        if not (sent or self.errors):
            raise forms.ValidationError(gettext_lazy("Choose at least one file."))
        if sum(file.size for file in sent) > MOST_MEGABYTES << 20:
            message = gettext_lazy("Together these are over %(most)s MB. Zip them, or import a few at a time.")
            raise forms.ValidationError(message % {"most": MOST_MEGABYTES})

    def has_signed_file(self) -> bool:
        """One from another school has its own page."""
        sent = [*self.cleaned_data["results"], *filter(None, [self.cleaned_data["sheet"]])]
        return any(is_exchange_file(next(file.chunks(), b"")) for file in sent)


class PairsField(forms.MultipleChoiceField):
    """Pairs of names. A tab parts the two, since no name has one."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return len(names := value.split("\t")) == 2 and all(map(str.strip, names))

    def clean(self, value: Any) -> list[list[str]]:
        return [pair.split("\t") for pair in super().clean(value)]

    def prepare_value(self, value: Any) -> list[str]:
        return [pair if isinstance(pair, str) else "\t".join(pair) for pair in value or ()]


class QuestionsForm(forms.Form):
    """Its fields are those of `ReadOptions`."""

    dates = forms.ChoiceField(
        label=gettext_lazy("How are the dates written?"),
        required=False,
        widget=forms.RadioSelect,
        choices={
            "dmy": described(gettext_lazy("Day first"), gettext_lazy("03/04/2025 is 3 April")),
            "mdy": described(gettext_lazy("Month first"), gettext_lazy("03/04/2025 is March 4")),
        },
    )
    one_nil = forms.ChoiceField(
        label=gettext_lazy("Who won a game marked 1-0?"),
        required=False,
        widget=forms.RadioSelect,
        choices={
            "black": described(gettext_lazy("Black"), gettext_lazy("The player in the first column")),
            "white": described(gettext_lazy("White"), gettext_lazy("As in chess, wherever the column stands")),
        },
    )
    encoding = forms.ChoiceField(
        label=gettext_lazy("If the names look wrong, what language is the file in?"), required=False, choices=_ENCODINGS
    )
    same = PairsField(label=gettext_lazy("Tick the names that are one person"), required=False)

    def only(self, names: Collection[str], pairs: Iterable[Sequence[str]]) -> "QuestionsForm":
        """`pairs` are those to offer under `same`: a spelling, and the name that it may stand for."""
        same: Any = self.fields["same"]
        same.choices = {
            f"{written}\t{name}": gettext_lazy("“%(written)s” is %(name)s") % {"written": written, "name": name}
            for written, name in pairs
        }
        names = [*names, "same"] if same.choices else names
        self.fields = {name: field for name, field in self.fields.items() if name in names}
        return self


# The last step of an import: the review of its players, and what else the user may overrule.


_MOST_EVENTS_IN_REVIEW = 200
_BOTH = "both"


class MatchForm(ReviewForm):
    sport = forms.ChoiceField(label=gettext_lazy("Is this Go or chess?"), choices=SPORTS, widget=forms.RadioSelect)
    school_class = optional_text(gettext_lazy("Put the new players in a class"), 100)
    take_changes = forms.BooleanField(
        label=gettext_lazy("Change the record book to what the file says"), required=False
    )
    separate = forms.TypedMultipleChoiceField(
        label=gettext_lazy("These continue events that the club has. Tick any that is a different event"),
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, club: Club, record: Record, plan: ImportPlan) -> None:
        super().__init__(data, plan.players, only_a_list=is_only_a_list(record))
        events = EventRow.objects.in_bulk([id for id in plan.events.values() if id][:_MOST_EVENTS_IN_REVIEW])
        fields: dict[str, Any] = self.fields
        fields["separate"].choices = {
            number: described(events[id].name, day(events[id].first_day))
            for number, id in plan.events.items()
            if id in events
        }
        sports = [event.sport for number, event in record.events.items() if not plan.events.get(number)]
        if club.only_sport or (record.events and all(sports)):
            del self.fields["sport"]
        elif not record.events:
            fields["sport"].choices = {**SPORTS, _BOTH: gettext_lazy("Both")}
            fields["sport"].help_text = gettext_lazy(
                "New players start from their ranks and ratings in the lists of this game."
            )
            fields["sport"].required = any(match.written.rating is not None for match in plan.new_players)

    def choices(self) -> Choices:
        given = self.cleaned_data
        return Choices(
            players=self.answers(),
            events=dict.fromkeys(given["separate"]),
            take_changes=given["take_changes"],
            sport=given["sport"] if given.get("sport") in SPORTS else "",
            school_class=given["school_class"],
            guests=given["guests"],
            asked=True,
        )


# The steps between an upload and its import. Each reads the files afresh, and only the last writes.


_QUESTIONS = {
    "sheet.dates_ambiguous": "dates",
    "sheet.birth_years_only": "dates",
    "sheet.one_nil_ambiguous": "one_nil",
}
_LONG_AGO = date(1950, 1, 1)
_ALWAYS_UNICODE = (".xlsx", ".ods")
_MOST_SAID, _MOST_NAMES, _MOST_GAMES = 30, 120, 5


def _step(view: Callable[[HttpRequest, UUID, Upload], HttpResponse]) -> Callable[[HttpRequest, UUID], HttpResponse]:
    @needs(Right.ORGANISE)
    @wraps(view)
    def with_upload(request: HttpRequest, key: UUID) -> HttpResponse:
        if upload := uploads.find(signed_in(request).pk, key):
            return view(request, key, upload)
        messages.info(request, _("That upload is finished or has expired. If it is not listed below, send it again."))
        return redirect("imports:index")

    return with_upload


@_step
def check(request: HttpRequest, key: UUID, upload: Upload) -> HttpResponse:
    if (form := QuestionsForm(posted(request))).is_valid():
        answers = {name: answer for name, answer in form.cleaned_data.items() if answer}
        if "onward" in request.POST and answers == upload.answers:  # else the new reading is shown first
            return redirect("imports:match", key)
        upload.answers = answers
        upload.save()
        return redirect("imports:check", key)
    context: dict[str, Any] = {"title": _("Check what was read"), "key": key, "step": 2}
    try:
        record, sources = upload.read()
    except Refusal as refusal:
        notes = list(refusal.problems)
        context["refused"] = any(note.reason.key not in _QUESTIONS for note in notes)
        doubted = context["refused"] and not all(name.lower().endswith(_ALWAYS_UNICODE) for name in upload.names)
    else:
        notes = record.notes
        doubted = any(source.encoding and not source.encoding.lower().startswith("utf") for source in sources)
        context |= _contents(record, sources)
    asked = {_QUESTIONS.get(note.reason.key, "") for note in notes} | {*upload.answers, "encoding" if doubted else ""}
    pairs = [*upload.answers.get("same", ()), *_near_names(notes)]
    context |= {"form": QuestionsForm(initial=upload.answers).only(asked, pairs), "notes": _said(notes)}
    return render(request, "imports/check.html", context)


@_step
def match(request: HttpRequest, key: UUID, upload: Upload) -> HttpResponse:
    try:
        record, _sources = upload.read()
    except Refusal:
        return redirect("imports:check", key)
    context: dict[str, Any] = {"title": _("Match the players"), "key": key, "step": 3}
    try:
        plan = plan_import(record, upload.names, Choices(asked=True))
    except Refusal as refusal:
        return render(request, "imports/check.html", context | {"refused": True, "notes": _said(refusal.problems)})
    form = MatchForm(posted(request), club_of(request), record, plan)
    if form.is_valid():
        with refusals(form):
            choices = form.choices()
            if "confirm" in request.POST:
                imported = apply_import(actor_of(request), record, upload.names, choices)
                upload.discard()
                return _finished(request, imported, take_changes=choices.take_changes)
            plan = plan_import(record, upload.names, choices)
    unlikely = [day for day in set(record.games.column("date")) if UNDATED < day < _LONG_AGO]
    doubt = date_doubt(min(unlikely), club_of(request).today()) if unlikely else None
    return render(request, "imports/match.html", context | {"form": form, "doubt": doubt} | _outlook(plan))


@require_POST
@_step
def cancel(request: HttpRequest, key: UUID, upload: Upload) -> HttpResponse:
    upload.discard()
    return redirect("imports:index")


def _near_names(notes: Iterable[Note]) -> list[tuple[str, str]]:
    """The later spelling first: the players sheet, or else the first mention, gives the name that stays."""
    listed: Any = next((note.reason.figures["pairs"] for note in notes if note.reason.key == "names.near"), ())
    return [(pair.figures["other"], pair.figures["one"]) for pair in listed if pair.key == "names.pair"]


def _contents(record: Record, sources: list[Source]) -> dict[str, Any]:
    """Names outside ASCII come first, since those are the ones that a wrong encoding spoils."""
    names = {number: player.name for number, player in record.players.items()}
    return {
        "record": record,
        "sources": sources,
        "players": sorted(record.players.values(), key=lambda player: player.name.isascii())[:_MOST_NAMES],
        "games": [
            (game.date, names[game.white], names.get(game.black, ""), RESULTS[game.result])
            for game in islice(record.games, _MOST_GAMES)
        ],
    }


def _outlook(plan: ImportPlan) -> dict[str, Any]:
    known = sum(bool(match.player) for match in plan.players.values())
    return {
        "plan": plan,
        "known": known,
        "certified": import_warnings(plan),
        "differences": _said(reason for reason, certain in differences(plan) if not certain),
    }


def _finished(request: HttpRequest, imported: Imported, *, take_changes: bool) -> HttpResponse:
    said = _said([*summary(imported.plan, take_changes=take_changes), *imported.notes])
    if imported.source is None:
        messages.info(request, "\n".join([_("There was nothing new to import."), *said[1:]]))
        return redirect("imports:index")
    only_players = imported.plan.new_players and not imported.plan.new_games
    messages.success(request, "\n".join(said[1:] if only_players else said))
    return redirect("imports:show", imported.source.id)


def _said(notes: Iterable[Note | Reason]) -> list[str]:
    listed = list(notes)
    if len(listed) > _MOST_SAID:
        listed[_MOST_SAID:] = [Reason("common.more", count=len(listed) - _MOST_SAID)]
    return list(map(say, listed))


_MOST_EVENTS = 20


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    uploads.sweep()
    form = UploadForm(posted(request), request.FILES or None)
    form.offer(club_of(request).only_sport)
    if form.is_valid():
        key = uploads.keep(signed_in(request).pk, form.cleaned_data["results"], form.cleaned_data["sheet"])
        return redirect("exchange:receive" if form.has_signed_file() else "imports:check", key)
    page = page_of(request, Import.objects.order_by("-id"), 20)
    return render(request, "imports/index.html", {"title": _("Import"), "form": form, "page": page, "step": 1})


@needs(Right.ORGANISE)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Import, pk=pk)
    played = EventRow.objects.filter(id__in=GameRow.objects.filter(source=source).values("event"))
    context = {
        "title": _("Undone import") if source.undone else _("Imported"),
        "source": source,
        "events": (played | EventRow.objects.filter(source=source)).order_by("-last_day")[:_MOST_EVENTS],
        "page": page_of(request, present_players().filter(source=source), 120),
    }
    return render(request, "imports/show.html", context)


@needs(Right.ORGANISE)
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    undo_import(actor_of(request), get_object_or_404(Import, pk=pk).id)
    messages.success(request, _("The import is undone."))
    return redirect("imports:index")


app_name = "imports"
urlpatterns = [
    path("", index, name="index"),
    path("<int:pk>/", show, name="show"),
    path("<int:pk>/undo/", undo, name="undo"),
    path("<uuid:key>/", check, name="check"),
    path("<uuid:key>/match/", match, name="match"),
    path("<uuid:key>/cancel/", cancel, name="cancel"),
]
