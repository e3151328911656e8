"""The flags for a team event. `pair` and `standings` share them."""

import re
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from typing import TYPE_CHECKING

import click

from rankbook.cli.options import gathered
from rankbook.model.events import TeamRules
from rankbook.model.reasons import Reason, Refusal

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
