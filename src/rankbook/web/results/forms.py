from typing import Any
from uuid import uuid4

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.events import LOOSE_GAMES, latest_events
from rankbook.club.book.models import Club, EventRow, GameRow
from rankbook.club.book.players import find_player
from rankbook.model.games import UNDATED, WHITE_SCORE, Kind
from rankbook.model.players import PlayerId
from rankbook.web.shell.forms import DateInput, EditForm, RankField, optional_text
from rankbook.web.shell.labels import RESULTS, SPORTS, sport_of
from rankbook.web.shell.pickers import PlayerField
from rankbook.web.shell.tags import day

KINDS: dict[str, Any] = {
    Kind.NORMAL: _("Ordinary"),
    Kind.FREE: _("Not to be rated"),
    Kind.PAIR: _("Pair Go"),
    Kind.LADDER: _("Ladder game"),
}
_CLUB_GAMES = {"go": _("A club game of Go"), "chess": _("A club game of chess")}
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

    white = SeatField(label=_("White"))
    black = SeatField(label=_("Black"))
    result = forms.ChoiceField(label=_("Result"), choices=RESULTS)
    event = forms.ChoiceField(label=_("Event"))
    date = forms.DateField(label=_("Date"), widget=DateInput)
    round = forms.IntegerField(label=_("Round"), required=False, min_value=1)
    handicap = forms.IntegerField(label=_("Handicap stones"), required=False, min_value=0, max_value=99)
    komi = forms.FloatField(label=_("Komi"), required=False)
    size = forms.IntegerField(label=_("Board size"), required=False, min_value=2, max_value=52)
    moves = forms.IntegerField(label=_("Number of moves"), required=False, min_value=0, max_value=99_999)
    time_control = optional_text(_("Time control"), 300)
    kind = forms.ChoiceField(label=_("Kind of game"), required=False, choices=KINDS)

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
    white_rank = RankField(label=_("White's rank"), required=False)
    black_rank = RankField(label=_("Black's rank"), required=False)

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
    why = optional_text(_("Reason"), 500, help_text=_("It is kept in the audit log."))
