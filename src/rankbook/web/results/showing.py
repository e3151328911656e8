"""Games and lines of the audit log, ready for `results/games.html` and `results/log.html`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from rankbook.club.accounts.people import may_undo
from rankbook.club.book import undoing
from rankbook.club.book.models import AuditEntry, GameRow, PlayerRow
from rankbook.club.book.undoing import can_undo
from rankbook.model.games import POINTS, UNPAIRED, Result
from rankbook.web.shell.access import signed_in
from rankbook.web.shell.asking import page_of
from rankbook.web.shell.words import RESULTS

_SCORES: dict[str, str] = {
    Result.WHITE_WINS: "1–0",
    Result.BLACK_WINS: "0–1",
    Result.DRAW: "½–½",
    Result.UNFINISHED: "…",
}


class GameSide(NamedTuple):
    player: PlayerRow
    colour: str
    won: bool


class GameLine(NamedTuple):
    game: GameRow
    seats: list[GameSide]
    score: object
    words: object


def game_lines(rows: Iterable[GameRow]) -> list[GameLine]:
    """Under the players' present names, in two queries."""
    games = list(rows)
    seated = [[id for id in (game.white_id, game.black_id) if id] for game in games]
    players = PlayerRow.objects.in_bulk({id for ids in seated for id in ids})

    def line(game: GameRow, ids: list[int]) -> GameLine:
        result = Result(game.result)
        colours = ("white", "black") if game.colours_known and result not in UNPAIRED else ("", "")
        sides = zip(ids, colours, POINTS[result], strict=False)
        score = RESULTS[result] if result in UNPAIRED else _SCORES.get(result, result.replace("-", "−"))
        return GameLine(
            game, [GameSide(players[id], colour, won == 1) for id, colour, won in sides], score, RESULTS[result]
        )

    return list(map(line, games, seated))


def games_page(request: HttpRequest, games: QuerySet[GameRow], size: int = 50) -> dict[str, Any]:
    page = page_of(request, games.prefetch_related("event"), size)
    return {"page": page, "lines": game_lines(page)}


def log_lines(request: HttpRequest, entries: Iterable[AuditEntry]) -> list[dict[str, Any]]:
    return [
        {
            "entry": entry,
            "what": what,
            "undoable": can_undo(entry) and may_undo(signed_in(request), entry),
            "is_game": entry.action.startswith("audit.game_"),
            "was": RESULTS.get(entry.before.get("result", "")),
        }
        for entry, what in undoing.described(entries)
    ]


def log_page(request: HttpRequest, entries: QuerySet[AuditEntry]) -> dict[str, Any]:
    page = page_of(request, entries)
    return {"page": page, "log": log_lines(request, page)}
