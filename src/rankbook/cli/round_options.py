"""The flags of `pair` that shape one round: who is there, what is set by hand, and the terms of play."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.options import finite, gathered
from rankbook.model.events import Apart, HandicapRule, Pairing, Seeding, Sport
from rankbook.model.lookup import player_meant
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal

if TYPE_CHECKING:
    from rankbook.tournament.tournament import Tournament

_MOST_STONES = 9
_HANDICAPS = {
    "none": HandicapRule(),
    "full": HandicapRule(_MOST_STONES),
    **{f"minus-{stones}": HandicapRule(_MOST_STONES, stones) for stones in (1, 2, 3)},
}


@dataclass(frozen=True)
class RoundOptions:
    absent: tuple[str, ...]
    present: tuple[str, ...]
    withdraw: tuple[str, ...]
    enter: tuple[str, ...]
    fix: tuple[tuple[str, str], ...]
    give_bye: tuple[str, ...]
    apart: tuple[tuple[str, str], ...]
    club_gap: int | None
    seeding: str | None
    handicap: str | None
    komi: float | None
    novice_size: str | None
    fide_rated: bool
    baku: bool

    def applied(self, tournament: "Tournament") -> "Tournament":
        from rankbook.tournament.pairing import baku_for
        from rankbook.tournament.systems import system_of
        from rankbook.tournament.teams.matches import competitors_of

        competitors, setup = competitors_of(tournament), tournament.setup
        self._check_system(competitors)
        apart = (*competitors.setup.apart, *(Apart(frozenset(players_meant(competitors, two))) for two in self.apart))
        boosts = setup.teams.acceleration if setup.teams else setup.acceleration
        if self.baku and not boosts:
            boosts = baku_for(competitors)
        if setup.teams:
            tournament = tournament.with_setup(teams=replace(setup.teams, apart=apart, acceleration=boosts))
        else:
            tournament = tournament.with_setup(apart=apart, acceleration=boosts)
        usual = system_of(competitors).usual_handicap if setup.handicap == HandicapRule() else None
        seeding = self.seeding and Seeding(self.seeding)
        given: dict[str, Any] = {
            "club_gap": self.club_gap,
            "early_seeding": seeding,
            "late_seeding": seeding,
            "handicap": _HANDICAPS.get(self.handicap or "", usual),
            "novice_size": self.novice_size and int(self.novice_size),
            "fide_rated": self.fide_rated or None,
        }
        tournament = tournament.with_setup(**{name: value for name, value in given.items() if value is not None})
        if self.komi is None:
            return tournament
        return replace(tournament, sport=Sport.GO, event=replace(tournament.event, komi=self.komi))

    def _check_system(self, tournament: "Tournament") -> None:
        """A flag that would be ignored is refused."""
        from rankbook.tournament.systems import Setting, system_of

        flags = {
            "--apart": (self.apart, Setting.APART),
            "--club-gap": (self.club_gap is not None, Setting.CLUB_GAP),
            "--seeding": (self.seeding, Setting.SEEDING),
            "--handicap": (self.handicap, Setting.HANDICAP),
            "--komi": (self.komi is not None, Setting.HANDICAP),
            "--novice-size": (self.novice_size, Setting.NOVICES),
            "--fide-rated": (self.fide_rated, Setting.FIDE_RATED),
            "--baku": (self.baku, Setting.ACCELERATION),
        }
        system, name = system_of(tournament), str(tournament.system)
        if idle := [flag for flag, (given, setting) in flags.items() if given and not system.takes(setting)]:
            raise Refusal(*(Reason("tournament.flag_not_for_system", flag=flag, system=name) for flag in idle))

    def fixed(self, tournament: "Tournament") -> list[Pairing]:
        """`tournament` is that of the competitors."""
        games = [Pairing(white, black) for white, black in (players_meant(tournament, two) for two in self.fix)]
        return games + [Pairing(player) for player in players_meant(tournament, self.give_bye)]


def players_meant(tournament: "Tournament", names: tuple[str, ...]) -> list[PlayerId]:
    return [player_meant(tournament.players, name) for name in names]


shapes_round = gathered(
    "options",
    RoundOptions,
    (
        click.option("--absent", multiple=True, metavar="NAME", help="Misses this round."),
        click.option("--present", multiple=True, metavar="NAME", help="Is here. Whoever is not named is absent."),
        click.option("--withdraw", multiple=True, metavar="NAME", help="Misses this round and all later ones."),
        click.option("--enter", multiple=True, metavar="NAME", help="Joins a tournament file from the players sheet."),
        click.option("--fix", multiple=True, nargs=2, metavar="WHITE BLACK", help="A game set by hand."),
        click.option("--give-bye", multiple=True, metavar="NAME", help="A bye given by hand."),
        click.option("--apart", multiple=True, nargs=2, metavar="NAME NAME", help="Two who are not to meet."),
        click.option(
            "--club-gap",
            type=click.IntRange(0, 99),
            metavar="N",
            help="The score gap preferred to a game between clubmates. Default: 3 in mcmahon, 0 in swiss.",
        ),
        click.option(
            "--seeding",
            type=click.Choice([seeding.value for seeding in Seeding]),
            help="The first of eight equals meets the eighth, the fifth (default), or one of the last four.",
        ),
        click.option("--handicap", type=click.Choice(list(_HANDICAPS)), help="Stones for the difference in rank."),
        click.option("--komi", type=click.FloatRange(-99, 99), callback=finite, metavar="N", help="In an even game."),
        click.option("--novice-size", type=click.Choice(["9", "13", "19"]), help="The board for two novices."),
        click.option("--fide-rated", is_flag=True, help="dutch: do not keep siblings and schoolmates apart."),
        click.option(
            "--baku", is_flag=True, help="dutch, swiss: accelerate the first half of the rounds, as FIDE does."
        ),
    ),
)
