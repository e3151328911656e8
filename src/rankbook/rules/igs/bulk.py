"""A bare loop for the commonest game, between two established players. A test holds it equal to `Igs.play`."""

from bisect import bisect_right
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from rankbook.model.games import WHITE_SCORE, Game, Games
from rankbook.rules.igs.engine import why_unrated

if TYPE_CHECKING:
    from rankbook.rules.igs.engine import Igs

_Stakes: TypeAlias = tuple[list[int], list[int]]
"""White's and Black's change, by their number of recent games."""


def play_in_bulk(system: "Igs", games: Games) -> None:
    """Every other game goes through `play`."""
    settings, scale, states = system.settings, system.settings.scale, system.states
    per_rank, plus, window = scale.per_rank, scale.plus, settings.points.recent_days
    regular, counts = (
        settings.points.regular_games,
        range(max(settings.points.regular_games, settings.points.credited_games) + 1),
    )

    def stakes(game: Game, gap: int) -> _Stakes | None:
        mismatch, unrated = system.mismatch(gap, game.handicap, game.komi)
        if unrated or why_unrated(settings.rated, game) or (game.size or settings.rated.board) != settings.rated.board:
            return None
        score = WHITE_SCORE[game.result]
        return [system.step(score, mismatch, n)[2] for n in counts], [
            system.step(1 - score, -mismatch, n)[2] for n in counts
        ]

    terms = games.distinct(
        ("result", "kind", "moves", "size", "handicap", "komi"), lambda game: cache(lambda gap: stakes(game, gap))
    )
    days = games.column("date")
    rows = zip(games.column("white"), games.column("black"), terms, days, map(cache(date.toordinal), days), strict=True)
    for row, (white_id, black_id, stakes_at, day, ordinal) in enumerate(rows):
        white, black, found = states.get(white_id), states.get(black_id), None
        if white and black and white.established and black.established and not (white.credit_due or black.credit_due):
            found = stakes_at(
                2 * (white.step - black.step)
                + (white.points - white.step * per_rank >= plus)
                - (black.points - black.step * per_rank >= plus)
            )
        if found is None or white is None or black is None:
            system.play(games[row])
            continue
        for own, changes in ((white, found[0]), (black, found[1])):
            recent = own.recent
            points = own.points = own.points + changes[len(recent) - bisect_right(recent, ordinal - window)]
            if points // per_rank != own.step:
                own.points, own.step = scale.place(points, own.step)
            recent.append(ordinal)
            if len(recent) > regular:
                del recent[0]
            own.games += 1
            own.valid_games += 1
            own.last_played = day
