"""The kinds of event that a teacher chooses from, and the settings of each."""

from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.planning import Plan
from rankbook.club.events.teams import with_usual_bye
from rankbook.model.events import Event, KnockoutRules, Setup, Sport, System, TeamRules
from rankbook.tournament.systems import Setting, system_of
from rankbook.tournament.teams.matches import MOST_BOARDS
from rankbook.tournament.teams.standings import offered_team_tiebreaks, usual_team_tiebreaks
from rankbook.web.events.setup_form import SetupForm
from rankbook.web.shell.forms import optional_text
from rankbook.web.shell.words import say

# The kinds of event that a teacher chooses from, each with the settings that it starts with.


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
    "keizer": Template(
        _("Club evenings (Keizer)"),
        _("One table for the season. Each evening pairs whoever turns up, and a missed one costs little."),
        "calendar",
        Event("", size=19, komi=6.5, setup=Setup(System.KEIZER, 30)),
    ),
}


# Knock-outs and team events: their kinds, and the settings that they add to an event's form.


_TIEBREAK_PLACES = 4
_MOST_PLAYOFFS = 4


def _for_teams(system: System, sport: Sport | None = None, rounds: int | None = None) -> Event:
    return Event("", sport, size=19, komi=6.5, setup=Setup(system, rounds, teams=TeamRules(4)))


CUP = Template(
    _("Knock-out cup"),
    _("Winners go on to the final. With a plate, nobody goes home after one game."),
    "trophy",
    Event("", size=19, komi=6.5, setup=Setup(System.KNOCKOUT, knockout=KnockoutRules())),
)
TEAM_TEMPLATES = {
    "team-match": Template(
        _("Team match"), _("Two teams meet board against board."), "flag", _for_teams(System.ROUND_ROBIN)
    ),
    "scheveningen": Template(
        _("Scheveningen"),
        _("Two teams. Everybody meets every player of the other team."),
        "players",
        _for_teams(System.SCHEVENINGEN),
    ),
    "league": Template(
        _("Team league"), _("Every team meets every other, once or twice."), "calendar", _for_teams(System.ROUND_ROBIN)
    ),
    "team-swiss": Template(
        _("Chess team Swiss"),
        _("Many teams in a few rounds, by FIDE's rules."),
        "trophy",
        _for_teams(System.DUTCH, Sport.CHESS, 5),
    ),
    "team-go-swiss": Template(
        _("Go team Swiss"),
        _("Teams start level, and winners meet winners."),
        "stones",
        _for_teams(System.SWISS, Sport.GO, 5),
    ),
    "team-mcmahon": Template(
        _("Team McMahon"),
        _("Go. Teams start by their average rank."),
        "ladder",
        _for_teams(System.MCMAHON, Sport.GO, 5),
    ),
}


def form_for(event: Event) -> type[SetupForm]:
    if event.setup.teams:
        return TeamForm
    return CupForm if system_of(event.setup.system or System.SWISS).takes(Setting.BRACKET) else SetupForm


class CupForm(SetupForm):
    games = forms.IntegerField(label=_("Games in a match"), min_value=1, max_value=12)
    third_place = forms.BooleanField(label=_("The losing semi-finalists play for third place"), required=False)
    plate = forms.BooleanField(
        label=_("A plate"), required=False, help_text=_("Whoever loses their first match goes on in a second cup.")
    )
    groups = forms.IntegerField(
        label=_("Groups first"), required=False, min_value=0, max_value=26, help_text=_("How many. Blank for none.")
    )
    qualifiers = forms.IntegerField(label=_("Through from each group"), min_value=1, max_value=16)
    playoffs = optional_text(
        _("Play-offs"), 200, help_text=_("A level match gets two games at each speed, as in “10+5, 3+2”.")
    )
    armageddon = optional_text(_("Armageddon"), 100, help_text=_("In chess, the speed of the game that then decides."))

    def __init__(self, data: Any, event: Event, today: date, day: ManagedEvent | None = None) -> None:
        super().__init__(data, event, today, day)
        rules = event.setup.knockout or KnockoutRules()
        self.initial.update({name: getattr(rules, name) for name in ("games", "third_place", "plate", "qualifiers")})
        self.initial.update({"groups": rules.groups or None, "playoffs": ", ".join(rules.playoffs)})
        self.initial["armageddon"] = rules.armageddon
        for name in ("players", *["armageddon"] * (event.sport is Sport.GO)):
            self.fields.pop(name, None)

    def usual(self) -> list[forms.BoundField]:
        return super().usual() + self._bound("games")

    def wide(self) -> list[forms.BoundField]:
        return self._bound("third_place", "plate") + super().wide()

    def further(self) -> list[forms.BoundField]:
        return self._bound("groups", "qualifiers", "playoffs", "armageddon") + super().further()

    def clean_playoffs(self) -> tuple[str, ...]:
        clocks = tuple(filter(None, (clock.strip() for clock in self.cleaned_data["playoffs"].split(","))))
        if len(clocks) > _MOST_PLAYOFFS:
            raise forms.ValidationError(gettext("Give at most %(most)s speeds.") % {"most": _MOST_PLAYOFFS})
        return clocks

    def plan(self) -> Plan:
        plan, given = (
            super().plan(),
            self.given("games", "third_place", "plate", "qualifiers", "playoffs", "armageddon"),
        )
        rules = KnockoutRules(**given, groups=self.cleaned_data["groups"] or 0)
        plan["setup"] = replace(plan["setup"], knockout=rules)
        return plan


class TeamForm(SetupForm):
    boards = forms.IntegerField(label=_("Boards in a match"), min_value=1, max_value=MOST_BOARDS)
    win = forms.TypedChoiceField(label=_("Match points"), choices=[(2.0, "2-1-0"), (3.0, "3-1-0")], coerce=float)
    by_game_points = forms.ChoiceField(
        label=_("Teams are placed by"), choices=[("", _("Match points")), ("1", _("Game points"))], required=False
    )
    colours = forms.RegexField(
        "^[WBwb]+$",
        label=_("Colours of the first team"),
        max_length=MOST_BOARDS,
        help_text=_("From board 1 on, repeated: WB, or WBBW."),
        error_messages={"invalid": _("Write W for White and B for Black, as in WBBW.")},
    )

    def __init__(self, data: Any, event: Event, today: date, day: ManagedEvent | None = None) -> None:
        self.rules = event.setup.teams or TeamRules()
        super().__init__(data, event, today, day)
        rules = self.rules
        self.initial.update({"boards": rules.boards or None, "win": float(rules.win), "colours": rules.colours})
        self.initial["by_game_points"] = "1" if rules.by_game_points else ""
        points: Any = self.fields["win"]
        points.choices = {**dict(points.choices), float(rules.win): f"{rules.win:g}-{rules.draw:g}-{rules.loss:g}"}
        hidden = ["players", "sections", "bye", "absence", "by_score", "club_gap", "schools_apart"]
        hidden += ["win", "by_game_points", "colours"] * (event.setup.system is System.SCHEVENINGEN)
        hidden += ["by_game_points"] * self.system.starts_by_rank
        for name in hidden:
            self.fields.pop(name, None)
        if "twice" in self.fields:
            self.fields["twice"].label = _("With a return match")

    def _add_tiebreaks(self, sport: Sport) -> list[str]:
        self.glossary = offered_team_tiebreaks(sport)
        chosen = self.rules.tiebreaks or usual_team_tiebreaks(sport)
        choices = {"": "–", **{it.code: say(it.name) for it in self.glossary}, **{code: code for code in chosen}}
        names = [f"tiebreak{n + 1}" for n in range(max(_TIEBREAK_PLACES, len(chosen)))]
        for n, name in enumerate(names):
            label = gettext("Tie-break %(number)s") % {"number": n + 1}
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
            self.initial[name] = chosen[n] if n < len(chosen) else ""
        return names

    def _picked_tiebreaks(self, sport: str) -> tuple[str, ...]:
        """The players' own stay. Those on the form are the teams'."""
        return self.event.setup.tiebreaks

    def usual(self) -> list[forms.BoundField]:
        return super().usual() + self._bound("boards")

    def further(self) -> list[forms.BoundField]:
        return self._bound("win", "by_game_points", "colours") + super().further()

    def plan(self) -> Plan:
        plan, given = super().plan(), self.cleaned_data
        rules = replace(self.rules, **self.given("boards", "win"))
        rules = replace(rules, colours=given.get("colours", rules.colours).upper())
        rules = replace(rules, by_game_points=bool(given.get("by_game_points", rules.by_game_points)))
        if self._changed(*self._tiebreaks):
            picked = tuple(filter(None, (given[name] for name in self._tiebreaks)))
            rules = replace(rules, tiebreaks=picked or ("BDW" if rules.by_game_points else "TEAMP",))
        if "name" in self.fields or self.rules == with_usual_bye(self.rules):
            rules = with_usual_bye(rules)
        plan["setup"] = replace(plan["setup"], teams=rules)
        return plan
