"""The kinds of event, and the form that fits each."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rankbook.club.events.models import ManagedEvent
from rankbook.model.events import Event, HandicapRule, Setup, Sport, System
from rankbook.web.shell.forms import DateInput, RankField, optional_text
from rankbook.web.shell.labels import SPORTS

_MOST_STONES = 9
_MOST_SECTIONS = 30


class Template(NamedTuple):
    title: object
    about: object
    icon: str
    event: Event


TEMPLATES = {
    "children": Template(
        _("Children's rating tournament"),
        _("Go. Five rounds in rank groups, with handicaps. Wins earn certificates."),
        "award",
        Event("", Sport.GO, size=19, setup=Setup(System.GROUPS, 5)),
    ),
    "academy": Template(
        _("Academy Swiss"),
        _("Chess. FIDE's Dutch pairing, with ratings, norms and titles."),
        "trophy",
        Event("", Sport.CHESS, time_control="10+5", setup=Setup(System.DUTCH, 5)),
    ),
    "mcmahon": Template(
        _("McMahon"),
        _("Go. Players start by rank, and meet others on the same score."),
        "ladder",
        Event("", Sport.GO, size=19, komi=6.5, setup=Setup(System.MCMAHON, 5)),
    ),
    "swiss": Template(
        _("Go Swiss"),
        _("Go. Everybody starts level, and winners meet winners."),
        "stones",
        Event("", Sport.GO, size=19, komi=6.5, setup=Setup(System.SWISS, 5)),
    ),
    "round-robin": Template(
        _("Round robin"),
        _("A small field in which everybody meets everybody, once or twice."),
        "players",
        Event("", size=19, komi=6.5, setup=Setup(System.ROUND_ROBIN)),
    ),
}
_SIZES = [(size, f"{size}×{size}") for size in (19, 13, 9)]


class SetupForm(forms.Form):
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"), max_length=300, widget=forms.TextInput({"autofocus": True})
    )
    sport = forms.ChoiceField(label=_("Game"), choices=SPORTS)
    start = forms.DateField(label=_("Day"), widget=DateInput)
    rounds = forms.IntegerField(label=pgettext_lazy("how many", "Rounds"), min_value=1, max_value=99)
    time_control = optional_text(_("Time control"), 300, help_text=_("Minutes + seconds a move."))
    players = forms.IntegerField(label=_("Players expected"), required=False, min_value=0, max_value=9999)
    novice_size = forms.TypedChoiceField(label=_("Board for two novices"), choices=_SIZES, coerce=int)
    bar = RankField(label=_("McMahon bar"), required=False, help_text=_("Stronger players start level with it."))
    floor = RankField(label=_("McMahon floor"), required=False, help_text=_("Weaker players start level with it."))
    handicap = forms.ChoiceField(
        label=_("Handicap"),
        required=False,
        choices=[
            ("", _("None")),
            ("0", _("The difference in rank")),
            ("1", _("The difference less 1")),
            ("2", _("The difference less 2")),
            ("3", _("The difference less 3")),
        ],
    )
    twice = forms.BooleanField(label=_("Everybody meets twice"), required=False)
    novices_apart = forms.BooleanField(label=_("Novices play in a section of their own"), required=False)
    schools_apart = forms.BooleanField(
        label=_("Schoolmates never meet"),
        required=False,
        help_text=_("Even if that pairs unequal players. Otherwise they are kept apart where it costs little."),
    )
    fide_rated = forms.BooleanField(
        label=_("FIDE-rated"),
        required=False,
        help_text=_("Pairs by FIDE's rules to the letter. Otherwise siblings and schoolmates are kept apart."),
    )
    sections = optional_text(
        _("Sections"),
        1000,
        help_text=_(
            "Each is paired on its own. Put commas between them, as in “U10, Under 1400, Open” or “30k-11k, Open”. "
            "Players go to the first that fits."
        ),
    )
    end = forms.DateField(label=_("Last day"), required=False, widget=DateInput, help_text=_("If it takes several."))
    size = forms.TypedChoiceField(label=_("Board"), choices=_SIZES, coerce=int)
    komi = forms.FloatField(label=_("Komi in even games"), required=False, min_value=-99, max_value=99)
    bye = forms.TypedChoiceField(
        label=_("Points for a bye"), choices=[(1.0, "1"), (0.5, "½"), (0.0, "0")], coerce=float
    )
    tiebreaks = optional_text(
        _("Tie-breaks"),
        200,
        help_text=_("Codes in order, such as “BH/C1, SB” or “NBW, SOS”. Blank for the usual ones."),
    )

    def __init__(self, data: Any, event: Event, day: ManagedEvent | None = None) -> None:
        setup, self.event, is_new = event.setup, event, day is None
        initial = {name: getattr(event, name) for name in ("name", "start", "time_control", "size", "komi")}
        initial |= {name: getattr(setup, name) for name in ("rounds", "novice_size", "fide_rated")}
        initial |= {
            "bar": setup.scoring.bar,
            "floor": setup.scoring.floor,
            "bye": float(setup.scoring.bye),
            "handicap": str(setup.handicap.reduction) if setup.handicap.ceiling else "",
            "twice": setup.cycles == 2,
            "tiebreaks": ", ".join(setup.tiebreaks),
        }
        if day:
            initial |= {name: getattr(day, name) for name in ("novices_apart", "schools_apart")}
            initial["sections"] = ", ".join(day.event.sections)
        super().__init__(data, initial=initial)
        system, may_be_go = setup.system, event.sport is not Sport.CHESS
        wanted = {
            **dict.fromkeys(("name", "start", "end"), is_new),
            "sport": event.sport is None,
            **dict.fromkeys(("rounds", "schools_apart"), system is not System.ROUND_ROBIN),
            "players": is_new and event.sport is not Sport.GO,
            **dict.fromkeys(("novice_size", "novices_apart"), system is System.GROUPS),
            **dict.fromkeys(("bar", "floor"), system is System.MCMAHON),
            **dict.fromkeys(("handicap", "komi"), may_be_go and system is not System.GROUPS),
            "size": may_be_go,
            "twice": system is System.ROUND_ROBIN,
            "fide_rated": system is System.DUTCH,
            "bye": system not in (System.GROUPS, System.ROUND_ROBIN),
        }
        self.fields = {name: field for name, field in self.fields.items() if wanted.get(name, True)}

    def _bound(self, *names: str) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]

    def usual(self) -> list[forms.BoundField]:
        return self._bound("sport", "start", "rounds", "time_control", "players", "novice_size", "bar", "floor")

    def wide(self) -> list[forms.BoundField]:
        return self._bound("sections", "twice", "novices_apart", "fide_rated")

    def further(self) -> list[forms.BoundField]:
        return self._bound("handicap", "size", "komi", "bye", "end", "tiebreaks")

    def clean_sections(self) -> list[str]:
        names = [" ".join(name.split())[:100] for name in re.split("[,;，、]", self.cleaned_data["sections"])]
        if len(sections := list(dict.fromkeys(filter(None, names)))) > _MOST_SECTIONS:
            raise forms.ValidationError(_("An event has up to %(most)s sections.") % {"most": _MOST_SECTIONS})
        return sections

    def clean(self) -> None:
        if self.cleaned_data.get("schools_apart") and self.cleaned_data.get("fide_rated"):
            self.add_error("schools_apart", _("FIDE's rules do not allow this in a FIDE-rated event."))

    def details(self) -> dict[str, Any]:
        """For `create_day` and `edit_day`. What the form does not show stays as it was."""
        given, setup = self.cleaned_data, self.event.setup
        sport = given.get("sport", self.event.sport)

        def these(*names: str) -> dict[str, Any]:
            return {name: given[name] for name in names if name in given}

        scoring = replace(setup.scoring, **these("bar", "floor"))
        if "bye" in self.changed_data:
            bye = given["bye"]
            scoring = replace(scoring, bye=bye, mcmahon_bye=bye, round_down=bye.is_integer())
        if "handicap" in self.changed_data and sport == Sport.GO:
            less = given["handicap"]
            setup = replace(setup, handicap=HandicapRule(_MOST_STONES, int(less)) if less else HandicapRule())
        tiebreaks = tuple(given["tiebreaks"].upper().replace(",", " ").split())
        setup = replace(setup, **these("rounds", "novice_size", "fide_rated"), scoring=scoring, tiebreaks=tiebreaks)
        details = these("name", "start", "time_control", "sections", "novices_apart", "schools_apart")
        details |= these("size", "komi") if sport == Sport.GO else {}
        details |= {"end": given["end"] or given["start"]} if "end" in given else {}
        return details | {"sport": str(sport), "setup": replace(setup, cycles=2 if given.get("twice") else 1)}
