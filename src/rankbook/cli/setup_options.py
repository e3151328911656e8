"""The flags for what a plain spreadsheet cannot say about its event. `pair` and `standings` share them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

import click

from rankbook.cli.options import Moment, finite, gathered, rules_option, typed_ranks
from rankbook.model.events import System
from rankbook.model.lookup import player_meant
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record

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
        click.option("--date", type=Moment(), help="The day of play."),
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
