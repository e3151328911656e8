"""The flags of a knock-out and of a Keizer season. `pair` and `standings` share them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.options import gathered
from rankbook.cli.team_options import figures
from rankbook.model.events import KeizerRules, KnockoutRules
from rankbook.model.reasons import Reason, Refusal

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
