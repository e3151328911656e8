"""The flags that describe an event. `pair`, `standings` and `season` share them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.options import MomentType, finite, gathered, rules_option, typed_ranks
from rankbook.model.events import KeizerRules, KnockoutRules, System, TeamRules
from rankbook.model.players import PlayerId, player_meant
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.wording import say

# The flags for what a plain spreadsheet cannot say about its event. `pair` and `standings` share them.


if TYPE_CHECKING:
    from rankbook.rules.cga.settings import CgaSettings
    from rankbook.tournament.tournament import Tournament

MOST_ROUNDS = 200
_UNNAMED = "Tournament"


@dataclass(frozen=True)
class SetupOptions:
    event: str | None
    date: datetime | None
    system: str | None
    rounds: int | None
    double: bool
    rules: str | None
    bar: Rank | None
    floor: Rank | None
    bye_points: float | None
    section: tuple[str, ...]
    novices_apart: bool

    @cached_property
    def group_rules(self) -> "CgaSettings":
        from rankbook.rulebooks import load_rulebook
        from rankbook.rules.cga.settings import CgaSettings

        return load_rulebook(self.rules or "cga").settings_as(CgaSettings)

    def tournament(self, record: Record, late: Iterable[PlayerId] = ()) -> "Tournament":
        """The record's event, with the flags laid over its own settings."""
        from rankbook.tournament.sections import in_sections
        from rankbook.tournament.systems.groups import with_novices_apart
        from rankbook.tournament.tournament import Tournament

        tournament = Tournament.of(record, self.event, late)
        name = tournament.event.name or self.event or _UNNAMED
        start = tournament.first_day or (self.date.date() if self.date else None)
        tournament = self._set_up(replace(tournament, event=replace(tournament.event, name=name, start=start)))
        if self.section:
            named = (section.partition("=") for section in self.section)
            lists = {name.strip(): filter(str.strip, names.split(";")) for name, _, names in named}
            sections = {name: [player_meant(tournament.players, one) for one in names] for name, names in lists.items()}
            tournament = in_sections(tournament, sections)
        return with_novices_apart(tournament, self.group_rules) if self.novices_apart else tournament

    def _set_up(self, tournament: "Tournament") -> "Tournament":
        from rankbook.tournament.pairing.checks import check_bar
        from rankbook.tournament.systems import Setting, system_of

        # The system that a flag chooses where nothing names one, and the setting that any other must have.
        implied = {
            "--double": (self.double, System.ROUND_ROBIN, Setting.CYCLES),
            "--bar": (self.bar, System.MCMAHON, Setting.BAR),
            "--floor": (self.floor, System.MCMAHON, Setting.BAR),
            "--rules": (self.rules, System.GROUPS, Setting.NOVICES),
        }
        setup, scoring = tournament.setup, tournament.setup.scoring
        scoring = replace(scoring, bar=self.bar or scoring.bar, floor=self.floor or scoring.floor)
        check_bar(scoring)
        if self.bye_points is not None:
            scoring = replace(scoring, bye=self.bye_points, mcmahon_bye=self.bye_points)
            scoring = replace(scoring, round_down=scoring.round_down and self.bye_points.is_integer())
        given = {flag: (usual, setting) for flag, (value, usual, setting) in implied.items() if value}
        system = System(self.system) if self.system else setup.system or next((it for it, _ in given.values()), None)
        for flag, (usual, setting) in given.items():
            if system and not system_of(system).takes(setting):
                raise Refusal(Reason("tournament.flag_needs_system", flag=flag, system=str(usual)))
        cycles = 2 if self.double else setup.cycles
        if self.system:
            tournament = tournament.with_setup(teams=setup.teams and replace(setup.teams, system=None))
        return tournament.with_setup(system=system, rounds=self.rounds or setup.rounds, cycles=cycles, scoring=scoring)


def _rank(ctx: click.Context, param: click.Parameter, value: str | None) -> Rank | None:
    return None if value is None else typed_ranks(value)[0]


sets_up = gathered(
    "setup",
    SetupOptions,
    (
        click.option("--event", metavar="NAME", help="Which event, where there are several; or a new event's name."),
        click.option("--date", type=MomentType(), help="The day of play."),
        click.option(
            "--system",
            type=click.Choice([system.value for system in System], case_sensitive=False),
            help="Default: the file's own; for a sheet, groups with Go ranks, dutch with ratings, otherwise swiss.",
        ),
        click.option("--rounds", type=click.IntRange(1, MOST_ROUNDS), metavar="N", help="How many are planned."),
        click.option("--double", is_flag=True, help="A round robin in which everybody meets twice."),
        rules_option("The rulebook of the rank groups. Default: cga."),
        click.option("--bar", callback=_rank, metavar="RANK", help="McMahon: stronger players start level with it."),
        click.option("--floor", callback=_rank, metavar="RANK", help="McMahon: weaker players start level with it."),
        click.option(
            "--bye-points", type=click.FloatRange(0, 3), callback=finite, metavar="N", help="What a bye is worth."
        ),
        click.option(
            "--section",
            multiple=True,
            metavar="NAME[=A;B]",
            help="Give one for each: U12, 'Under 1400', 20k-11k, Open, or a name with its players.",
        ),
        click.option("--novices-apart", is_flag=True, help="The rulebook's novices are a section of their own."),
    ),
)
"""Adds the flags, as the one argument `setup`."""


# The flags for a team event. `pair` and `standings` share them.


if TYPE_CHECKING:
    from rankbook.tournament.tournament import Tournament


@dataclass(frozen=True)
class TeamOptions:
    boards: int | None
    no_teams: bool
    team_bye: tuple[float, ...]
    match_points: tuple[float, ...]
    by_game_points: bool
    colours: str | None

    @property
    def given(self) -> bool:
        return any(astuple(self))

    def applied(self, tournament: "Tournament") -> "Tournament":
        from rankbook.tournament.teams.matches import teams_by_club

        event, rules = tournament.event, tournament.setup.teams or TeamRules()
        teams = () if self.no_teams else event.teams or (teams_by_club(tournament) if self.boards else ())
        if not teams:
            if replace(self, no_teams=False).given:
                raise Refusal(Reason("teams.flags_need_teams"))
            return replace(tournament, event=replace(event, teams=(), matches=())).with_setup(teams=None)
        if self.team_bye and rules.bye_match_points is None:
            match_points, game_points = self.team_bye
            rules = replace(rules, bye_match_points=match_points, bye_game_points=game_points, rounds_off_are_byes=True)
        if self.match_points:
            rules = replace(rules, win=self.match_points[0], draw=self.match_points[1], loss=self.match_points[2])
        rules = replace(
            rules,
            boards=self.boards or rules.boards,
            colours=self.colours or rules.colours,
            by_game_points=self.by_game_points or rules.by_game_points,
        )
        return replace(tournament, event=replace(event, teams=teams)).with_setup(teams=rules)


def figures(
    example: str, *, any_number: bool = False
) -> Callable[[click.Context, click.Parameter, str | None], tuple[float, ...]]:
    """Reads as many numbers as the example has, with commas between them."""

    def read(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[float, ...]:
        parts = [] if value is None else [part.strip() for part in value.split(",")]
        counted = any_number or not parts or len(parts) == example.count(",") + 1
        if not counted or not all(re.fullmatch(r"[0-9]{1,4}(\.[0-9]{1,3})?", part) for part in parts):
            raise click.BadParameter(f"Give numbers with commas between them, such as {example}.")
        return tuple(map(float, parts))

    return read


def _colours(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch("[WBwb]{1,100}", value):
        raise click.BadParameter("Give W or B for each board, such as WBBW.")
    return value and value.upper()


has_teams = gathered(
    "teams",
    TeamOptions,
    (
        click.option(
            "--boards",
            type=click.IntRange(1, 100),
            metavar="N",
            help="Teams: boards in a match. In a sheet, this makes each club a team.",
        ),
        click.option("--no-teams", is_flag=True, help="Teams: leave them out, and take only the players."),
        click.option(
            "--team-bye",
            callback=figures("1,2"),
            metavar="MP,GP",
            help="Teams: the match and game points for a round off, where the file does not say.",
        ),
        click.option(
            "--match-points",
            callback=figures("3,1,0"),
            metavar="W,D,L",
            help="Teams: for a win, a draw and a loss. Default: 2,1,0.",
        ),
        click.option("--by-game-points", is_flag=True, help="Teams: game points come before match points."),
        click.option(
            "--colours", callback=_colours, metavar="WB…", help="Teams: the first team's, by board. Default: WB."
        ),
    ),
)
"""Adds the flags, as the one argument `teams`."""


# The flags of a knock-out and of a Keizer season. `pair` and `standings` share them.


if TYPE_CHECKING:
    from rankbook.tournament.tournament import Tournament


@dataclass(frozen=True)
class SystemOptions:
    games: int | None
    playoff: tuple[str, ...]
    armageddon: str | None
    third_place: bool
    plate: bool
    groups: int | None
    qualifiers: int | None
    top_value: int | None
    credits: tuple[float, ...]
    most_absences: int | None
    rematch_after: int | None

    def applied(self, tournament: "Tournament") -> "Tournament":
        """A flag that would be ignored is refused."""
        from rankbook.tournament.systems import Setting, system_of

        setup = tournament.setup
        cup = self._given("games", "playoff", "armageddon", "third_place", "plate", "groups", "qualifiers")
        club = self._given("top_value", "credits", "most_absences", "rematch_after")
        for given, setting, usual in ((cup, Setting.BRACKET, "knockout"), (club, Setting.KEIZER, "keizer")):
            if given and not system_of(tournament).takes(setting):
                flag = f"--{next(iter(given)).replace('_', '-')}"
                raise Refusal(Reason("tournament.flag_needs_system", flag=flag, system=usual))
        if self.qualifiers and not (self.groups or (setup.knockout and setup.knockout.groups)):
            raise Refusal(Reason("knockout.qualifiers_need_groups"))
        if cup:
            cup |= {"playoffs": cup.pop("playoff")} if self.playoff else {}
            return tournament.with_setup(knockout=replace(setup.knockout or KnockoutRules(), **cup))
        if club:
            club |= dict(zip(("bye", "duty", "absent"), (it / 100 for it in club.pop("credits", ())), strict=False))
            return tournament.with_setup(keizer=replace(setup.keizer or KeizerRules(), **club))
        return tournament

    def _given(self, *names: str) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in names}
        return {name: value for name, value in values.items() if value is not False and value not in (None, ())}


shapes_system = gathered(
    "variant",
    SystemOptions,
    (
        click.option("--games", type=click.IntRange(1, 20), metavar="N", help="knockout: in a match. Default: 1."),
        click.option("--playoff", multiple=True, metavar="CLOCK", help="knockout: two games at 10+5, say, if level."),
        click.option("--armageddon", metavar="CLOCK", help="knockout: the clock of the game that then decides."),
        click.option("--third-place", is_flag=True, help="knockout: the losing semi-finalists play."),
        click.option("--plate", is_flag=True, help="knockout: a second cup, for those who lose their first match."),
        click.option("--groups", type=click.IntRange(1, 26), metavar="N", help="knockout: round robins before it."),
        click.option(
            "--qualifiers", type=click.IntRange(1, 16), metavar="N", help="knockout: from each group. Default: 2."
        ),
        click.option(
            "--top-value", type=click.IntRange(2, 9999), metavar="N", help="keizer: the value of first place."
        ),
        click.option(
            "--credits",
            callback=figures("50,70,35"),
            metavar="BYE,DUTY,AWAY",
            help="keizer: per cent of a player's own value. Default: 50,70,35.",
        ),
        click.option(
            "--most-absences", type=click.IntRange(0, 200), metavar="N", help="keizer: how many earn a credit."
        ),
        click.option(
            "--rematch-after",
            type=click.IntRange(0, 200),
            metavar="N",
            help="keizer: rounds between two games of a pair. Default: 4.",
        ),
    ),
)
"""Adds the flags, as the one argument `variant`."""


# The flags for a list of prizes. `standings` and `season` share them.


if TYPE_CHECKING:
    from rankbook.tournament.prizes import Prize, PrizeWinner

PRIZE_COLUMNS = ("division", "prize", "school", "number", "name", "reason")


@dataclass(frozen=True)
class PrizeOptions:
    prize: list["Prize"]
    one_prize: bool


def prizes_json(winners: Sequence["PrizeWinner"], name: Callable[[PlayerId], str]) -> list[dict[str, Any]]:
    lines = (
        (it.division or None, it.prize, it.school or None, it.number, name(it.player), say(it.reason)) for it in winners
    )
    return [dict(zip(PRIZE_COLUMNS, line, strict=True)) for line in lines]


def _prizes(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list["Prize"]:
    if not values:
        return []
    from rankbook.tournament.prizes import Prize

    found = [re.fullmatch(r"\s*([^=]*[^=\s])\s*(?:=\s*([1-9][0-9]{0,2})\s*)?", value) for value in values]
    if not all(found):
        raise click.BadParameter("Give a name and, after an = sign, how many prizes there are: 'Girls U12=3'.")
    return [Prize.from_name(it[1], int(it[2] or 1)) for it in found if it]


gives_prizes = gathered(
    "prizes",
    PrizeOptions,
    (
        click.option(
            "--prize",
            multiple=True,
            callback=_prizes,
            metavar="NAME[=N]",
            help="Give one for each, the best first: Open=3, 'Girls U12', 'Under 1400', 'Best of each school'.",
        ),
        click.option("--one-prize", is_flag=True, help="Nobody wins more than one of the prizes."),
    ),
)
"""Adds the flags, as the one argument `prizes`."""
