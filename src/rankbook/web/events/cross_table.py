"""Standings as the templates draw them."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from rankbook.model.games import FORFEITS, UNPAIRED, Result
from rankbook.tournament.standings.table import Cell, Row, Standings, with_halves
from rankbook.tournament.tournament import Tournament
from rankbook.web.shell.asking import finds
from rankbook.web.shell.labels import RESULTS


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
