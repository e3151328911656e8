"""Standings, brackets and the teams' tables, as every page draws them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from rankbook.club.events.state import EventState
from rankbook.model.events import Sport
from rankbook.model.games import FORFEITS, UNPAIRED, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.bracket import BracketMatch, Tree, trees
from rankbook.tournament.standings.table import Cell, Row, Standings, with_halves
from rankbook.tournament.systems import Setting, system_of
from rankbook.tournament.systems.knockout import Cup, cups
from rankbook.tournament.teams.matches import ScoredMatch, TeamEvent
from rankbook.tournament.teams.standings import BoardPrize, TeamStandings, board_prizes, team_standings
from rankbook.tournament.tournament import Tournament
from rankbook.web.shell.asking import finds
from rankbook.web.shell.words import RESULTS

# Standings as the templates draw them.


class RoundCell(NamedTuple):
    """One round of one player."""

    sign: str
    tone: str
    opponent: int | None
    colour: str
    words: str


def divisions(tournament: Tournament, table: Standings, search: str = "") -> list[dict[str, Any]]:
    """Those that have a player with every word of the search in their name."""

    def fits(row: Row) -> bool:
        player = tournament.players[row.player]
        return finds(search, f"{player.name} {player.native_name}")

    return [
        {"name": division.name, "lines": lines}
        for division in table.divisions
        if (lines := [line(tournament, table, row) for row in division.rows if fits(row)])
    ]


def line(tournament: Tournament, table: Standings, row: Row) -> dict[str, Any]:
    return {
        "row": row,
        "name": tournament.name(row.player),
        "entry": tournament.entries[row.player],
        "marks": [_mark(tournament, cell) for cell in row.cells],
        "tiebreaks": [(criterion, _plain(row.tiebreaks.get(criterion.code))) for criterion in table.tiebreaks],
    }


def _plain(value: float | None) -> float | None:
    """13, 14.5, 10.75."""
    return None if value is None else int(value) if value % 1 == 0 else round(value, 2)


def _mark(tournament: Tournament, cell: Cell) -> RoundCell:
    game = cell.game
    if game is None or game.result in UNPAIRED:
        sign = with_halves(cell.points) if cell.points else "–"
        return RoundCell(sign, "unplayed", None, "", str(RESULTS[game.result if game else Result.ABSENT]))
    points = game.points(cell.player)
    if game.result is Result.UNFINISHED:
        sign, tone, words = "…", "unplayed", _("Playing %(name)s")
    elif game.result in FORFEITS and points:
        sign, tone, words = "+", "win", _("Won by forfeit against %(name)s")
    elif game.result in FORFEITS:
        sign, tone, words = "−", "loss", _("Lost by forfeit against %(name)s")
    else:
        outcomes = {
            1: ("win", _("Beat %(name)s")),
            0.5: ("draw", _("Drew with %(name)s")),
            0: ("loss", _("Lost to %(name)s")),
        }
        sign, (tone, words) = with_halves(points), outcomes[points]
    colour = {"w": "white", "b": "black"}.get(cell.colour, "")
    return RoundCell(
        sign, tone, cell.opponent_number, colour, words % {"name": tournament.name(game.opponent(cell.player))}
    )


# A bracket, its groups and the teams' tables, as every page and the wall draw them.


_PRIZES_A_BOARD = 3
_MOST_ON_THE_WALL = 8
"""Matches in a column. A stage that has more is left out once it is decided."""


def settled(state: EventState) -> Tournament:
    """A disputed result does not count until an organiser has chosen."""
    games = (it._replace(result=Result.UNFINISHED) if it.id in state.disputes else it for it in state.tournament.games)
    return replace(state.tournament, games=tuple(games))


def overview(
    tournament: Tournament, names: Mapping[PlayerId, str] | None = None, *, wall: bool = False
) -> dict[str, Any]:
    """For `events/overview.html`. Empty for any other kind of event."""
    names = names or {player: tournament.name(player) for player in tournament.entries}
    if tournament.event.teams:
        with suppress(Refusal):
            return _teams(TeamEvent(tournament), names)
    elif system_of(tournament).takes(Setting.BRACKET):
        found = cups(tournament)
        drawn = trees([match for cup in found for match in cup.matches])
        return {
            "trees": [_tree(_for_the_wall(tree) if wall else tree, names) for tree in drawn],
            "groups": [group for cup in found for group in _groups(cup, names)],
            "in_groups": any(tournament.last_round < cup.stages[-1].first_round for cup in found if cup.groups),
            "strays": [cup.label(game) for cup in found for game in cup.strays],
        }
    return {}


def prizes_of(event: TeamEvent, table: TeamStandings) -> list[BoardPrize]:
    """In a FIDE-rated event by performance. One round decides none."""
    by_rating = event.tournament.sport is Sport.CHESS and event.tournament.setup.fide_rated
    prizes = board_prizes(event, table.round, "performance" if by_rating else "percentage") if table.round > 1 else []
    return [prize for prize in prizes if prize.place <= _PRIZES_A_BOARD]


def match_line(event: TeamEvent, match: ScoredMatch, names: Mapping[PlayerId, str]) -> dict[str, Any]:
    return {
        "match": match,
        "first": event.name(match.teams[0]),
        "second": "" if match.is_bye else event.name(match.teams[1]),
        "boards": [(board, *(names.get(player, "") for player in board.players)) for board in match.boards],
    }


def _teams(event: TeamEvent, names: Mapping[PlayerId, str]) -> dict[str, Any]:
    table, latest = team_standings(event), event.tournament.last_round
    rounds: dict[int, list[dict[str, Any]]] = {round: [] for round in range(latest, 0, -1)}
    for match in event.matches:
        rounds.get(match.round, []).append(match_line(event, match, names))
    return {
        "teams": table,
        "team_rows": [(row, [row.tiebreaks[it.code] for it in table.columns]) for row in table.rows],
        "by_game_points": event.rules.by_game_points,
        "match_rounds": list(rounds.items()),
        "board_prizes": [(prize, names[prize.player]) for prize in prizes_of(event, table)],
        "reserves": event.rules.boards + 1,
    }


def _for_the_wall(tree: Tree) -> Tree:
    stages = tree.stages
    while len(stages[0]) > _MOST_ON_THE_WALL and all(match.winner is not None for match in stages[0]):
        stages = stages[1:]
    return tree._replace(stages=stages)


def _tree(tree: Tree, names: Mapping[PlayerId, str]) -> dict[str, Any]:
    def sides(match: BracketMatch) -> list[dict[str, Any]]:
        return [
            {
                "name": names.get(side or NOBODY, ""),
                "is_bye": side == NOBODY,
                "seed": seed,
                "points": points if match.has_a_result else None,
                "won": side not in (None, NOBODY) and side == match.winner,
                "lost": side is not None and match.winner not in (None, side),
            }
            for side, seed, points in zip(match.sides, match.seeds, match.points, strict=True)
        ]

    stages = [(stage[0].title, list(map(sides, stage))) for stage in tree.stages]
    return {"title": tree.title, "stages": stages, "winner": names.get(tree.winner or NOBODY, "")}


def _groups(cup: Cup, names: Mapping[PlayerId, str]) -> list[tuple[Reason, list[tuple[str, float, bool]]]]:
    """Each player with their points, and whether their place goes through."""
    return [
        (title, [(names[player], points, n < cup.rules.qualifiers) for n, (player, points) in enumerate(rows)])
        for title, rows in cup.group_points()
    ]
