"""Results: entering, listing and correcting them, and the audit log."""

from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.people import may_undo
from rankbook.club.accounts.rights import Right
from rankbook.club.awards.issuing import CertificateEffect, correction_effects
from rankbook.club.book import undoing
from rankbook.club.book.admitting import day_doubt, new_game_doubts
from rankbook.club.book.aliases import kept_id, played_by
from rankbook.club.book.events import LOOSE_GAMES, latest_events
from rankbook.club.book.games import correct_game, record_game
from rankbook.club.book.models import AuditEntry, Club, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import find
from rankbook.club.book.players import find_player, search_players
from rankbook.club.book.preview import Preview, preview_correction
from rankbook.model.games import UNDATED, WHITE_SCORE, Kind
from rankbook.model.players import PlayerId
from rankbook.web.results.showing import game_lines, games_page, log_lines, log_page
from rankbook.web.shell.access import actor_of, needs, rights_of, signed_in
from rankbook.web.shell.addresses import own_path
from rankbook.web.shell.asking import number_in, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import (
    DateInput,
    EditForm,
    PlayerField,
    RankInput,
    note_scale,
    optional_text,
    posted,
    refusals,
)
from rankbook.web.shell.tags import day
from rankbook.web.shell.words import RESULTS, SPORTS, refusals_told, sport_of
from rankbook.web.shell.working import worked_out

KINDS: dict[str, Any] = {
    Kind.NORMAL: gettext_lazy("Ordinary"),
    Kind.FREE: gettext_lazy("Not to be rated"),
    Kind.PAIR: gettext_lazy("Pair Go"),
    Kind.LADDER: gettext_lazy("Ladder game"),
}
_CLUB_GAMES = {"go": gettext_lazy("A club game of Go"), "chess": gettext_lazy("A club game of chess")}
_LATEST_EVENTS = 30


def _event_choices(chosen: object, *, loose: bool) -> dict[str, str]:
    """The latest events, and the chosen one however old it is."""
    events = latest_events() if loose else latest_events().exclude(name=LOOSE_GAMES).filter(closed=False)
    rows = list(events[:_LATEST_EVENTS])
    if str(chosen).isdecimal() and len(str(chosen)) < 15:
        rows += EventRow.objects.filter(id=int(str(chosen)))
    return {
        str(row.id): f"{row} · {sport_of(row) or '–' if row.name == LOOSE_GAMES else day(row.first_day)}"
        for row in rows
    }


class SeatField(PlayerField):
    """Left as it was, it stands for the same player, even one who is erased."""

    def to_python(self, value: Any) -> PlayerId | None:
        if isinstance(self.initial, int) and value == self.prepare_value(self.initial):
            return self.initial
        return super().to_python(value)


class GameForm(forms.Form):
    """Its fields are columns of `GameRow`."""

    white = SeatField(label=gettext_lazy("White"))
    black = SeatField(label=gettext_lazy("Black"))
    result = forms.ChoiceField(label=gettext_lazy("Result"), choices=RESULTS)
    event = forms.ChoiceField(label=gettext_lazy("Event"))
    date = forms.DateField(label=gettext_lazy("Date"), widget=DateInput)
    round = forms.IntegerField(label=gettext_lazy("Round"), required=False, min_value=1)
    handicap = forms.IntegerField(label=gettext_lazy("Handicap stones"), required=False, min_value=0, max_value=99)
    komi = forms.FloatField(label=gettext_lazy("Komi"), required=False)
    size = forms.IntegerField(label=gettext_lazy("Board size"), required=False, min_value=2, max_value=52)
    moves = forms.IntegerField(label=gettext_lazy("Number of moves"), required=False, min_value=0, max_value=99_999)
    time_control = optional_text(gettext_lazy("Time control"), 300)
    kind = forms.ChoiceField(label=gettext_lazy("Kind of game"), required=False, choices=KINDS)

    def offer(self, name: str, choices: dict[str, Any]) -> None:
        field: Any = self.fields[name]
        field.choices = choices

    def without_go(self) -> None:
        for name in ("handicap", "komi", "size", "moves", "white_rank", "black_rank"):
            self.fields.pop(name, None)
        self.offer("kind", {kind: label for kind, label in KINDS.items() if kind != Kind.PAIR})

    def details(self) -> list[forms.BoundField]:
        return [
            field for field in self.visible_fields() if field.name not in ("white", "black", "result", "event", "date")
        ]

    def has_details(self) -> bool:
        return any(field.value() or field.errors for field in self.details())


class RecordForm(GameForm):
    """`event` is an event's id, or the sport of a club game."""

    key = forms.CharField(widget=forms.HiddenInput, max_length=40, initial=lambda: uuid4().hex)
    sure = forms.CharField(widget=forms.HiddenInput, max_length=40, required=False)
    """A day that was questioned and confirmed. It is not asked about again in a run of results."""

    def __init__(self, data: Any, club: Club, initial: dict[str, Any]) -> None:
        super().__init__(data, initial={"date": club.today()} | initial)
        loose = {sport: label for sport, label in _CLUB_GAMES.items() if sport in (club.sports or SPORTS)}
        self.offer("event", loose | _event_choices(self["event"].value(), loose=False))
        self.offer("result", {result: RESULTS[result] for result in list(RESULTS)[:6]})
        if club.only_sport == "chess":
            self.without_go()

    def outcomes(self) -> list[tuple[str, Any, bool]]:
        """Each result that can be recorded, its label, and whether it is one that was played out."""
        field: Any = self.fields["result"]
        return [(result, label, result in WHITE_SCORE) for result, label in field.choices]


class ChangeForm(GameForm, EditForm):
    white_rank = RankInput(label=gettext_lazy("White's rank"), required=False)
    black_rank = RankInput(label=gettext_lazy("Black's rank"), required=False)

    def __init__(self, data: Any, game: GameRow) -> None:
        cells = {name: game.serializable_value(name) for name in self.base_fields}
        cells |= {side: cells[side] and find_player(cells[side]).id for side in ("white", "black")}
        cells |= {"event": str(game.event_id), "date": None if game.date == UNDATED else game.date}
        super().__init__(data, initial=cells)
        self.offer("event", _event_choices(game.event_id, loose=True))
        self.fields["white"].initial, self.fields["black"].initial = cells["white"], cells["black"]
        self.fields["black"].required = False
        self.fields["date"].required = game.date != UNDATED
        if game.event.sport == "chess":
            self.without_go()

    def changes(self) -> dict[str, Any]:
        """A rank that was left as it was moves with its player, and does not stay with the seat."""
        changes = {name: self.cleaned_data[name] for name in self.changed_data}
        ranks = {self.initial[side]: self.initial[f"{side}_rank"] for side in ("white", "black")}
        for side in ("white", "black"):
            if side in changes and f"{side}_rank" in self.fields:
                changes.setdefault(f"{side}_rank", ranks.get(changes[side]))
        return {name: new for name, new in changes.items() if new != self.initial[name]}

    def differences(self) -> list[tuple[object, object, object]]:
        """Each changed field's label, and its old and new values in words."""

        def worded(name: str, value: Any) -> object:
            field = self.fields[name]
            if isinstance(field, forms.ChoiceField):
                choices: Any = field.choices
                return dict(choices).get(str(value))
            return day(value) if name == "date" else field.prepare_value(value)

        return [
            (self[name].label, worded(name, self.initial[name]), worded(name, new))
            for name, new in self.changes().items()
        ]


class WhyForm(forms.Form):
    why = optional_text(gettext_lazy("Reason"), 500, help_text=gettext_lazy("It is kept in the audit log."))


_KEPT_FOR_THE_NEXT = ("event", "date", "round", "size", "time_control")
_ENTERING = ("audit.game_recorded", "audit.game_decided")
_OWN_LATEST = 5
_MOST_SEARCHED = 200


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    games = GameRow.objects.order_by("-position")
    if Right.ORGANISE not in rights_of(request):
        games = games.filter(void=False)
    if player := PlayerRow.objects.filter(id=number_in(request, "player") or 0).first():
        games = games.filter(played_by([kept_id(player.id)]))
    if search := search_in(request):
        ids = list(search_players(search).values_list("id", flat=True)[:_MOST_SEARCHED])
        games = games.filter(played_by(ids))
    context = {"title": _("Results"), "player": player, "search": search, **games_page(request, games)}
    return render(request, "results/index.html", context)


@needs(Right.RECORD)
def record(request: HttpRequest) -> HttpResponse:
    initial: dict[str, Any] = {name: request.GET[name] for name in (*_KEPT_FOR_THE_NEXT, "sure") if name in request.GET}
    if white := PlayerRow.objects.filter(id=number_in(request, "white") or 0).first():
        initial = {"white": white.id, "event": white.sport} | initial
    form = RecordForm(posted(request), club_of(request), initial)
    question: dict[str, Any] = {}
    if form.is_valid():
        with refusals(form):
            answers = dict(form.cleaned_data)
            sure, day = answers.pop("sure"), answers["date"].isoformat()
            event = None if answers["event"] in SPORTS else find(EventRow, int(answers["event"]))
            doubts = new_game_doubts(answers["date"], club_of(request).today(), event, sure_of_day=sure == day)
            if not doubts or request.POST.get("anyway") == _stamp(answers):
                _record(request, answers)
                kept = {name: value for name in _KEPT_FOR_THE_NEXT if (value := answers.get(name))}
                kept |= {"sure": day} if doubts or sure == day else {}
                return redirect(f"{request.path}?{urlencode(kept)}")
            question = {"doubts": doubts, "stamp": _stamp(answers)}
    own = undoing.entries().filter(user=signed_in(request).pk, action__in=_ENTERING)[:_OWN_LATEST]
    context = {"title": _("Record a result"), "form": form, "log": log_lines(request, own), **question}
    return render(request, "results/record.html", context | {"has_players": PlayerRow.objects.exists()})


def _stamp(answers: dict[str, Any]) -> str:
    """Of what was asked about, so that an answer does not cover another day or event."""
    return f"{answers['date']} {answers['event']}"


def _record(request: HttpRequest, answers: dict[str, Any]) -> None:
    """The same form sent twice is one game. Changed and sent again, it is another."""
    event = answers["event"]
    where: dict[str, Any] = {"event": "", "sport": event} if event in SPORTS else {"event": int(event)}
    where["key"] = repr(answers)
    if answers["date"] == club_of(request).today():  # so that a table keeps the day of its round
        where["date"] = None
    game, is_new, _doubt = record_game(actor_of(request), **answers | where)
    line = game_lines([game])[0]
    said = {"white": line.seats[0].player, "black": line.seats[1].player, "result": RESULTS[line.game.result]}
    if is_new:
        messages.success(request, _("Recorded %(white)s – %(black)s: %(result)s.") % said)
    else:
        messages.info(request, _("The book has this already: %(white)s – %(black)s: %(result)s.") % said)


# A game's own page, and changing it in two steps: see what follows, then confirm.


@needs(Right.ORGANISE)
def game(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(GameRow, pk=pk)
    return _page(request, "game", row, title=_("A game"), **log_page(request, undoing.entries(game=row.id)))


@needs(Right.ORGANISE)
def change(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(GameRow, pk=pk)
    form = ChangeForm(posted(request), row)
    if form.is_valid() and "back" not in request.POST:
        if form.has_changed():
            with refusals(form):
                return _confirmed(request, row, form.changes(), title=_("Check the correction"), form=form)
        else:
            form.add_error(None, _("Nothing differs from the game as it is recorded."))
    return _page(request, "change", row, title=_("Change a game"), form=form)


@needs(Right.ORGANISE)
def void(request: HttpRequest, pk: int) -> HttpResponse:
    """With `?restore`, the reverse."""
    row = get_object_or_404(GameRow, pk=pk)
    voiding = "restore" not in request.GET
    title = _("Void this game") if voiding else _("Restore this game")
    return _confirmed(request, row, {"void": voiding}, title=title, submit=title, danger=voiding)


def _confirmed(request: HttpRequest, row: GameRow, changes: dict[str, Any], **context: Any) -> HttpResponse:
    reason = WhyForm(request.POST if "confirm" in request.POST else None)
    if reason.is_valid():
        correct_game(actor_of(request), row.id, why=reason.cleaned_data["why"], **changes)
        messages.success(request, _("Done, and the ratings follow. If that was a mistake, undo it below."))
        return redirect("results:game", row.id)

    def foreseen() -> tuple[Preview, list[CertificateEffect]]:
        preview = preview_correction(row.id, **changes)
        return preview, correction_effects(preview.game)

    preview, certificates = worked_out(request, foreseen, context["title"], "results/base.html")
    if "form" in context and "confirm" not in request.POST:
        note_scale(request, context["form"])
    if changes.get("date"):
        context["doubt"] = day_doubt(changes["date"], club_of(request).today(), row.event)
    return _page(request, "preview", row, preview=preview, certificates=certificates, reason=reason, **context)


def _page(request: HttpRequest, template: str, row: GameRow, **context: Any) -> HttpResponse:
    return render(request, f"results/{template}.html", {"game": row, "lines": game_lines([row]), **context})


_SUBJECTS = {
    "corrections": ("game_corrected", "game_voided", "adjusted", "undone"),
    "results": ("game_recorded", "game_decided", "imported"),
    "players": ("player_added", "player_edited", "player_merged", "player_exported", "player_erased"),
}


@needs(Right.ORGANISE)
def audit_log(request: HttpRequest) -> HttpResponse:
    tabs = {"": _("Everything"), "corrections": _("Corrections"), "results": _("Results"), "players": _("Players")}
    shown, entries = request.GET.get("show", ""), undoing.entries()
    if shown in _SUBJECTS:
        actions = Q(action__in=[f"audit.{action}" for action in _SUBJECTS[shown]])
        entries = entries.filter(actions | Q(action__startswith="people.") if shown == "players" else actions)
    context = {"title": _("Audit log"), "tabs": tabs, "shown": shown, **log_page(request, entries)}
    return render(request, "results/audit.html", context)


@needs(Right.RECORD)
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(AuditEntry, pk=pk)
    if not may_undo(signed_in(request), entry):
        raise PermissionDenied
    with refusals_told(request):
        undoing.undo(actor_of(request), entry.id)
        messages.success(request, _("Undone."))
    return redirect(own_path(request.POST.get("next", ""), "results:index"))


app_name = "results"
urlpatterns = [
    path("", index, name="index"),
    path("new/", record, name="record"),
    path("<int:pk>/", game, name="game"),
    path("<int:pk>/change/", change, name="change"),
    path("<int:pk>/void/", void, name="void"),
    path("log/", audit_log, name="log"),
    path("log/<int:pk>/undo/", undo, name="undo"),
]
