"""The steps between an upload and its import. Each reads the files afresh, and only the last writes."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import wraps
from itertools import islice
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.models import Certificate
from rankbook.club.book.events import date_doubt
from rankbook.club.book.importing import uploads
from rankbook.club.book.importing.applying import Imported, apply_import
from rankbook.club.book.importing.plan import Choices, ImportPlan, plan_import
from rankbook.club.book.importing.summary import differences, summary
from rankbook.club.book.importing.uploads import Upload
from rankbook.formats.source import Source
from rankbook.model.games import UNDATED
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.model.record import Record
from rankbook.web.imports.forms import QuestionsForm
from rankbook.web.imports.matching import MatchForm
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.labels import RESULTS
from rankbook.web.shell.words import say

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


def _certified(plan: ImportPlan) -> list[Reason]:
    """A warning for each event that would gain games after its certificates were issued."""
    growing = {plan.events[event] for event in set(plan.new_games.column("event"))} - {None}
    names = Certificate.objects.filter(event__in=growing, revoked=None).values_list("event__name", flat=True)
    return [Reason("book.event_certified", name=name) for name in names.order_by("event__name").distinct()]


def _outlook(plan: ImportPlan) -> dict[str, Any]:
    known = sum(bool(match.player) for match in plan.players.values())
    return {
        "plan": plan,
        "known": known,
        "certified": _certified(plan),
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
