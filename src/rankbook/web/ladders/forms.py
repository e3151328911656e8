from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rankbook.club.ladders.managing import preset_for, with_values
from rankbook.club.ladders.models import LadderRow
from rankbook.model.events import Sport
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.rules.ladder.settings import LadderSettings
from rankbook.web.shell.forms import described
from rankbook.web.shell.labels import SPORTS
from rankbook.web.shell.pickers import PlayerField

_OPTIONS = {
    "win": "results.win",
    "draw": "results.draw",
    "places": "reach.places",
    "deadline_days": "results.deadline_days",
    "confirm_days": "results.confirm_days",
    "size": "game.size",
}
"""The key of the rulebook that each field sets."""


class NewLadderForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=200)
    sport = forms.ChoiceField(label=_("Game"), choices=list(SPORTS.items()))
    rules = forms.ChoiceField(
        label=_("Rules to start from"),
        initial="club-ladder",
        widget=forms.RadioSelect,
        choices=[
            (
                "club-ladder",
                described(_("Club ladder"), _("Over the board. Anybody joins; challenges have a deadline.")),
            ),
            (
                "ogs-ladder",
                described(_("Server ladder"), _("As on game servers. It goes by ratings, and removes the absent.")),
            ),
        ],
    )

    def rulebook(self) -> Rulebook:
        return preset_for(self.cleaned_data["rules"], self.cleaned_data["sport"])


class LadderForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=200)
    win = forms.ChoiceField(
        label=_("When the lower player wins"),
        widget=forms.RadioSelect,
        choices=[
            ("leapfrog", described(_("Leapfrog"), _("They take the loser's place, and those between move down one."))),
            ("swap", described(_("Swap"), _("The two change places, and nobody else moves."))),
        ],
    )
    draw = forms.ChoiceField(
        label=_("After a draw"),
        widget=forms.RadioSelect,
        choices=[
            ("nothing", _("Nobody moves")),
            ("close_up", _("The lower player moves to just below the other")),
            ("leapfrog", _("The lower player moves to just above the other")),
        ],
    )
    places = forms.IntegerField(label=_("Range"), help_text=_("Places up that anybody may challenge."), min_value=1)
    deadline_days = forms.FloatField(
        label=_("Deadline in days"), help_text=_("Then the defender forfeits. 0 for never."), min_value=0
    )
    confirm_days = forms.FloatField(
        label=_("Days to answer a report"), help_text=_("Then it counts. 0 for never."), min_value=0
    )
    size = forms.IntegerField(
        label=_("Board size"), help_text=_("0 leaves it to the players."), min_value=0, max_value=99
    )
    text = forms.CharField(
        label=_("The whole rulebook"),
        help_text=_("In TOML. A choice that you change above takes the place of its line here."),
        max_length=200_000,
        widget=forms.Textarea({"class": "code", "rows": 18, "spellcheck": "false"}),
    )

    def __init__(self, data: Any, ladder: LadderRow) -> None:
        values = {field: getattr(getattr(ladder.settings, key.split(".")[0]), field) for field, key in _OPTIONS.items()}
        values |= {field: f"{values[field]:g}" for field in ("deadline_days", "confirm_days")}
        super().__init__(data, initial={"name": ladder.name, "text": ladder.rules, **values})
        if ladder.sport == Sport.CHESS:
            del self.fields["size"]

    def rulebook(self) -> Rulebook:
        written = parse_rulebook(self.cleaned_data["text"].replace("\r\n", "\n") + "\n", gettext("The whole rulebook"))
        written.settings_as(LadderSettings)
        changed = [field for field in self.changed_data if field in _OPTIONS]
        return with_values(written, {_OPTIONS[field]: self.cleaned_data[field] for field in changed})


class MemberForm(forms.Form):
    player = PlayerField(label=_("Player"))
