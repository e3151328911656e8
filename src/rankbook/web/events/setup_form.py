"""An event's settings, as a form that shows those of its kind."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.planning import Plan
from rankbook.club.federations.models import scale_title
from rankbook.club.federations.ratings import KEEPS, lists_for
from rankbook.formats.federation_lists import Federation
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.model.events import (
    Event,
    HandicapRule,
    KeizerRules,
    OfficialScale,
    RuleSet,
    Scoring,
    Seeding,
    Sport,
    System,
)
from rankbook.tournament.standings.criteria import SCORES, TieBreak, offered_tiebreaks, usual_tiebreaks
from rankbook.tournament.systems import Setting, system_of
from rankbook.web.events.unlikely_days import question_days
from rankbook.web.shell.forms import DateInput, RankInput, optional_text
from rankbook.web.shell.words import SPORTS, say

_MOST_STONES = 9
_USUAL_SIZE = 19
_TIEBREAK_PLACES = 4
RULE_SETS: dict[Any, Any] = {
    RuleSet.JAPANESE: _("Japanese rules"),
    RuleSet.CHINESE: _("Chinese rules"),
    RuleSet.KOREAN: _("Korean rules"),
    RuleSet.AGA: _("AGA rules"),
    RuleSet.FRENCH: _("French rules"),
    RuleSet.ING: _("Ing rules"),
}
_SIZES = [(size, f"{size}×{size}") for size in (19, 13, 9)]
_POINTS = [(1.0, "1"), (0.5, "½"), (0.0, "0")]
_SEEDINGS = {
    Seeding.SLIP.value: _("Slip: first of eight meets fifth"),
    Seeding.FOLD.value: _("Fold: first of eight meets last"),
    Seeding.RANDOM.value: _("Upper half meets lower by lot"),
}
_OVERTIMES = {
    "": _("None"),
    Overtime.BYO_YOMI.name: _("Byo-yomi"),
    Overtime.CANADIAN.name: _("Canadian byo-yomi"),
    Overtime.INCREMENT.name: _("Fischer"),
}
_CLOCK = ("minutes", "overtime", "seconds", "moves")
_HANDICAP = ("handicap", "ceiling", "none_above", "by_score")
_KEIZER = ("rematch_after", "top_value", "most_absences")
_CREDITS = {"bye_credit": "bye", "duty_credit": "duty", "absent_credit": "absent"}
"""The form has them in per cent."""
_NEEDS = {
    Setting.ROUNDS: ("rounds",),
    Setting.CYCLES: ("twice",),
    Setting.BAR: ("bar", "floor", "by_score", "absence"),
    Setting.HANDICAP: (*_HANDICAP, "komi"),
    Setting.BYE: ("bye",),
    Setting.APART: ("schools_apart",),
    Setting.SEEDING: ("early_seeding", "late_seeding"),
    Setting.CLUB_GAP: ("club_gap",),
    Setting.NOVICES: ("novice_size", "novices_apart"),
    Setting.FIDE_RATED: ("fide_rated",),
    Setting.ACCELERATION: ("baku",),
    Setting.KEIZER: (*_KEIZER, *_CREDITS),
}
"""The fields that are left out of a system which lacks the setting."""
_CHESS_SECTIONS = _(
    "Each is paired on its own. Put commas between them, as in “U10, Under 1400, Open”. "
    "You are asked about anybody whom the names do not place."
)
_GO_ALONE = (*_HANDICAP, *_CLOCK, "komi", "size", "rule_set")


class ClockForm(forms.Form):
    """A Go clock, as its parts."""

    minutes = forms.FloatField(label=_("Minutes each"), required=False, min_value=0, max_value=1440)
    overtime = forms.ChoiceField(label=_("Overtime"), required=False, choices=_OVERTIMES)
    seconds = forms.FloatField(label=_("Seconds"), required=False, min_value=1, max_value=3600)
    moves = forms.IntegerField(label=_("For so many moves"), required=False, min_value=1, max_value=99)

    def clean(self) -> None:
        given = self.cleaned_data
        needed = ["minutes", "seconds"] if given.get("overtime") else []
        for name in needed + ["moves"] * (given.get("overtime") == Overtime.CANADIAN.name):
            if given.get(name) is None and name not in self.errors:
                self.add_error(name, _("This overtime needs it."))

    def clock(self) -> str:
        given = self.cleaned_data
        if given["minutes"] is None:
            return ""
        if not given["overtime"]:
            return str(Clock(Overtime.INCREMENT, given["minutes"]))
        return str(Clock(Overtime[given["overtime"]], given["minutes"], given["seconds"], given["moves"] or 1))


class SetupForm(ClockForm):
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"), max_length=300, widget=forms.TextInput({"autofocus": True})
    )
    sport = forms.ChoiceField(label=_("Game"), choices=SPORTS)
    start = forms.DateField(label=_("Day"), widget=DateInput)
    end = forms.DateField(label=_("Last day"), required=False, widget=DateInput, help_text=_("If it takes several."))
    rounds = forms.IntegerField(label=pgettext_lazy("how many", "Rounds"), min_value=1, max_value=99)
    time_control = optional_text(_("Time control"), 300, help_text=_("Minutes + seconds a move."))
    players = forms.IntegerField(label=_("Players expected"), required=False, min_value=0, max_value=9999)
    novice_size = forms.TypedChoiceField(label=_("Board for two novices"), choices=_SIZES, coerce=int)
    bar = RankInput(label=_("McMahon bar"), required=False, help_text=_("Stronger players start level with it."))
    floor = RankInput(label=_("McMahon floor"), required=False, help_text=_("Weaker players start level with it."))
    handicap = forms.ChoiceField(label=_("Handicap"), required=False)
    ceiling = forms.IntegerField(label=_("Most stones"), required=False, min_value=1, max_value=25)
    none_above = RankInput(
        label=_("No handicap from"), required=False, help_text=_("A rank. Stronger players count as this one.")
    )
    by_score = forms.ChoiceField(
        label=_("Difference in"), choices=[("", _("Rank")), ("1", _("McMahon score"))], required=False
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
            "You are asked about anybody whom the names do not place."
        ),
    )
    seeded_by = forms.TypedChoiceField(
        label=_("Seeded by"),
        required=False,
        coerce=OfficialScale,
        empty_value=None,
        help_text=_("A change before round 1 seeds everybody afresh."),
    )
    size = forms.TypedChoiceField(label=_("Board"), choices=_SIZES, coerce=int)
    komi = forms.FloatField(label=_("Komi in even games"), required=False, min_value=-99, max_value=99)
    rule_set = forms.TypedChoiceField(
        label=_("Rule set"), choices={"": "–", **RULE_SETS}, required=False, coerce=RuleSet, empty_value=None
    )
    bye = forms.TypedChoiceField(label=_("Points for a bye"), choices=_POINTS, coerce=float)
    absence = forms.TypedChoiceField(label=_("McMahon points for a missed round"), choices=_POINTS, coerce=float)
    early_seeding = forms.TypedChoiceField(label=_("Pairing in the first rounds"), choices=_SEEDINGS, coerce=Seeding)
    late_seeding = forms.TypedChoiceField(label=_("Pairing in later rounds"), choices=_SEEDINGS, coerce=Seeding)
    club_gap = forms.IntegerField(
        label=_("Keep clubmates apart, up to"),
        required=False,
        min_value=0,
        max_value=30,
        help_text=_("The gap in score that is better than a game between clubmates."),
    )

    baku = forms.BooleanField(
        label=_("Baku acceleration"),
        required=False,
        help_text=_("For a field too large for its rounds: the upper half meet one another from the start."),
    )
    rematch_after = forms.IntegerField(label=_("Rounds before a rematch"), min_value=0, max_value=99)
    top_value = forms.IntegerField(
        label=_("Value of first place"),
        required=False,
        min_value=1,
        max_value=9999,
        help_text=_("By default one and a half times the other players."),
    )
    bye_credit = forms.FloatField(label=_("A bye earns, in % of own value"), min_value=0, max_value=100)
    duty_credit = forms.FloatField(label=_("Club duty earns, in %"), min_value=0, max_value=100)
    absent_credit = forms.FloatField(label=_("An absence earns, in %"), min_value=0, max_value=100)
    most_absences = forms.IntegerField(label=_("Most absences that earn"), required=False, min_value=0, max_value=99)

    def __init__(self, data: Any, event: Event, today: date, day: ManagedEvent | None = None) -> None:
        super().__init__(data, initial=_initial(event, day))
        self.today, self.glossary = today, list[TieBreak]()
        self.event, self._system = event, event.setup.system or System.SWISS
        self.system = system_of(self._system)
        hidden = {name for setting, names in _NEEDS.items() if not self.system.takes(setting) for name in names}
        hidden |= {"name", "start", "end", "sections", "players"} if day else set()
        hidden |= {"baku"} if event.setup.teams else set()
        hidden |= {"sport"} if event.sport else set()
        hidden |= {"players"} if event.sport is Sport.GO else set()
        hidden |= set(_GO_ALONE) if event.sport is Sport.CHESS else set()
        in_parts = event.sport is Sport.GO and ("minutes" in self.initial or not event.time_control)
        hidden |= {"time_control"} if in_parts else set(_CLOCK)
        self._add_choices()
        hidden |= set() if self._add_scales() else {"seeded_by"}
        self.fields = {name: field for name, field in self.fields.items() if name not in hidden}
        self._tiebreaks = self._add_tiebreaks(event.sport) if event.sport and not self.system.own_score else []
        if event.sport is Sport.CHESS and "sections" in self.fields:
            self.fields["sections"].help_text = _CHESS_SECTIONS
        if self.system.takes(Setting.KEIZER):
            self.fields["rounds"].label = _("Evenings, at most")
            self.fields.pop("players", None)

    def _add_choices(self) -> None:
        """With whatever an imported event has that the form would not offer."""
        fields: dict[str, Any] = self.fields
        less = gettext("The difference less %(stones)s")
        reductions = sorted({0, 1, 2, 3, self.event.setup.handicap.reduction})
        fields["handicap"].choices = [
            ("", gettext("None")),
            *((str(n), less % {"stones": n} if n else gettext("The difference")) for n in reductions),
        ]
        for name in ("size", "novice_size", "bye", "absence"):
            if (own := self.initial.get(name)) is not None and own not in dict(fields[name].choices):
                fields[name].choices = [*fields[name].choices, (own, f"{own:g}")]

    def _add_scales(self) -> bool:
        """Whether there is anything to choose: a club with no federation's list has only its own ratings."""
        sport, own = self.event.sport, self.event.setup.seeded_by
        loaded = lists_for(sport) if sport and not self.system.in_rank_groups else []
        scales = [scale for stored in loaded for scale in KEEPS[stored.federation].scales]
        scales += [*KEEPS[Federation.FIDE].scales] if self.event.setup.fide_rated else []
        field: Any = self.fields["seeded_by"]
        field.choices = {scale or "": say(scale_title(scale)) for scale in (None, *scales, own)}
        return bool(scales or own)

    def _add_tiebreaks(self, sport: Sport) -> list[str]:
        self.glossary = offered_tiebreaks(sport, self._system)
        offered = {it.code: say(it.name) for it in self.glossary}
        own = list(self.event.setup.tiebreaks[len(self._lead()) :])
        chosen = own if self.event.setup.tiebreaks else usual_tiebreaks(sport, self._system)
        choices = {"": "–", **offered, **{code: code for code in chosen if code not in offered}}
        names = [f"tiebreak{n + 1}" for n in range(max(_TIEBREAK_PLACES, len(chosen)))]
        for n, name in enumerate(names):
            label = gettext("Tie-break %(number)s") % {"number": n + 1}
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
            self.initial[name] = chosen[n] if n < len(chosen) else ""
        return names

    def _lead(self) -> tuple[str, ...]:
        """What comes before the tie-breaks in a stored list: any rank category, and the score."""
        stored = self.event.setup.tiebreaks
        count = int(stored[:1] == ("CAT",))
        return stored[: count + any(code in SCORES for code in stored[count : count + 1])]

    def _bound(self, *names: str) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]

    def usual(self) -> list[forms.BoundField]:
        return self._bound("sport", "start", "rounds", "time_control", "players", "novice_size", "bar", "floor")

    def clock_fields(self) -> list[forms.BoundField]:
        return self._bound(*_CLOCK)

    def handicap_fields(self) -> list[forms.BoundField]:
        return self._bound(*_HANDICAP)

    def wide(self) -> list[forms.BoundField]:
        return self._bound("sure", "sections", "twice", "novices_apart", "fide_rated")

    def further(self) -> list[forms.BoundField]:
        pairing = ("early_seeding", "late_seeding", "club_gap", *_KEIZER, *_CREDITS)
        return self._bound("seeded_by", "end", "size", "komi", "rule_set", "bye", "absence", *pairing)

    def tiebreaks(self) -> list[forms.BoundField]:
        return self._bound(*self._tiebreaks)

    def clean_sections(self) -> list[str]:
        names = [" ".join(name.split()) for name in re.split("[,;，、]", self.cleaned_data["sections"])]
        return list(filter(None, names))

    def clean(self) -> None:
        super().clean()
        question_days(self, self.given("start", "end").values(), self.today)
        if self.cleaned_data.get("schools_apart") and self.cleaned_data.get("fide_rated"):
            self.add_error("schools_apart", _("FIDE's rules do not allow this in a FIDE-rated event."))
        picked = [self.cleaned_data.get(name) for name in self._tiebreaks]
        for n, name in enumerate(self._tiebreaks):
            if picked[n] and picked[n] in picked[:n]:
                self.add_error(name, _("This one is on the list already."))

    def given(self, *names: str) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in names if name in self.cleaned_data}

    def plan(self) -> Plan:
        """For `plan_event` and `replan_event`. What the form does not show stays as it was."""
        given, sport = self.cleaned_data, str(self.cleaned_data.get("sport", self.event.sport))
        setup = replace(
            self.event.setup,
            **self.given("seeded_by"),
            **self.given("rounds", "novice_size", "fide_rated", "early_seeding", "late_seeding", "club_gap"),
            **self.given("baku"),
            scoring=self._scoring(),
            tiebreaks=self._picked_tiebreaks(sport),
        )
        if "twice" in self.changed_data:
            setup = replace(setup, cycles=2 if given["twice"] else 1)
        if self._changed(*_KEIZER, *_CREDITS):
            shares = {part: given[name] / 100 for name, part in _CREDITS.items()}
            setup = replace(setup, keizer=KeizerRules(**self.given(*_KEIZER), **shares))
        plan: Any = self.given("start", "time_control")
        if sport == Sport.GO:
            setup = replace(setup, handicap=self._handicap(), rule_set=given["rule_set"])
            plan |= self.given("size", "komi")
        if self._changed(*_CLOCK):
            plan["time_control"] = self.clock()
        if "end" in given:
            plan["end"] = given["end"] or (None if self.system.takes(Setting.KEIZER) else given["start"])
        return Plan(**plan, sport=sport, setup=setup)  # type: ignore[typeddict-item]

    def _changed(self, *names: str) -> bool:
        return not set(names).isdisjoint(self.changed_data)

    def _scoring(self) -> Scoring:
        scoring = replace(self.event.setup.scoring, **self.given("bar", "floor"))
        if self._changed("bye"):
            bye = self.cleaned_data["bye"]
            scoring = replace(scoring, bye=bye, mcmahon_bye=bye, round_down=bye.is_integer())
        return replace(scoring, mcmahon_absence=self.cleaned_data.get("absence", scoring.mcmahon_absence))

    def _handicap(self) -> HandicapRule:
        given, rule = self.cleaned_data, self.event.setup.handicap
        if not self._changed(*_HANDICAP):
            return rule
        if not given["handicap"]:
            return HandicapRule()
        ceiling, by_score = given["ceiling"] or _MOST_STONES, bool(given.get("by_score", rule.by_score))
        return HandicapRule(ceiling, int(given["handicap"]), given["none_above"], by_score)

    def _picked_tiebreaks(self, sport: str) -> tuple[str, ...]:
        """Led by the score, so that an empty list is not taken for the usual one."""
        if not self._changed(*self._tiebreaks):
            return self.event.setup.tiebreaks
        picked = tuple(filter(None, (self.cleaned_data[name] for name in self._tiebreaks)))
        if sport == Sport.CHESS:
            return picked or ("PTS",)
        return (*(self._lead() or ["MMS" if self.system.starts_by_rank else "NBW"]), *picked)


def _initial(event: Event, day: ManagedEvent | None) -> dict[str, Any]:
    setup, rule = event.setup, event.setup.handicap
    initial = {name: getattr(event, name) for name in ("name", "start", "time_control", "komi")}
    initial["size"] = event.size or _USUAL_SIZE
    same = ("rounds", "novice_size", "fide_rated", "rule_set", "early_seeding", "late_seeding", "club_gap")
    initial |= {name: getattr(setup, name) for name in same}
    initial |= {
        "seeded_by": setup.seeded_by,
        "bar": setup.scoring.bar,
        "floor": setup.scoring.floor,
        "bye": float(setup.scoring.bye),
        "absence": float(setup.scoring.mcmahon_absence),
        "handicap": str(rule.reduction) if rule.ceiling else "",
        "ceiling": rule.ceiling or _MOST_STONES,
        "none_above": rule.none_above,
        "by_score": "1" if rule.by_score else "",
        "twice": setup.cycles == 2,
        "baku": setup.baku,
    }
    keizer = setup.keizer or KeizerRules()
    initial |= {name: getattr(keizer, name) for name in _KEIZER}
    initial |= {name: _plain(round(100 * getattr(keizer, part), 6)) for name, part in _CREDITS.items()}
    if (clock := Clock.parse(event.time_control)) and clock.overtime.name in _OVERTIMES:
        initial["minutes"] = _plain(clock.minutes)
        initial |= {"overtime": clock.overtime.name, "seconds": _plain(clock.seconds)} if clock.seconds else {}
        initial |= {"moves": int(clock.moves)} if clock.overtime is Overtime.CANADIAN else {}
    return initial | ({name: getattr(day, name) for name in ("novices_apart", "schools_apart")} if day else {})


def _plain(figure: float) -> float:
    return int(figure) if figure % 1 == 0 else figure
