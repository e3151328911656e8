"""Why a rating moved: a fitted history told one game at a time.

A fit has no "before" and "after" of its own, since every game bears on every day. So the player's games are walked in
order from their start, against opponents as the whole fit now knows them, and the steps are scaled to end exactly
where the fit does. A win never counts down, nor a loss up.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rankbook.model.games import WHITE_SCORE, Game
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.strength import live
from rankbook.rules.strength.arrays import POINTS
from rankbook.rules.strength.live import Move
from rankbook.rules.strength.refit import Refit
from rankbook.rules.strength.state import Start, StrengthStanding
from rankbook.rules.system import Change, outcome


class Told(NamedTuple):
    """One game of a watched player's."""

    player: PlayerId
    career: int | None
    start: Start
    game: Game
    outcome: int | Reason
    """Its row in the log, or why it did not move the player."""


def changes(refit: Refit, told: Sequence[Told]) -> list[Change]:
    """In the same order."""
    rated: dict[int | None, list[tuple[int, Told]]] = {}
    for one in told:
        if isinstance(one.outcome, int):
            rated.setdefault(one.career, []).append((one.outcome, one))
    moves = {career: iter(_walk(refit, games)) for career, games in rated.items()}
    latest: dict[int | None, float] = {}
    retold = []
    for player, career, start, game, what in told:
        previous = latest[career] if career in latest else live.rating(refit.model, StrengthStanding(start))
        if isinstance(what, Reason):
            retold.append(Change(player, game.date, game, previous, previous, what, rated=False))
        else:
            move = next(moves[career])
            retold.append(change(player, game, move, previous))
            latest[career] = move.after
    return retold


def change(player: PlayerId, game: Game, move: Move, previous: float) -> Change:
    """`previous` is the rating after the player's last game, which growth or a new rank may have moved since."""
    score = _score(player, game)
    moved, advantage = move.before - previous, move.advantage
    reason = sentences(
        Reason("strength.moved", moved=moved) if abs(moved) >= 1 else None,
        Reason("strength.game", outcome=outcome(score), opponent=move.opponent, expected=move.expected),
        Reason("strength.advantage", advantage=advantage) if abs(advantage) >= 1 else None,
        Reason("strength.change", change=move.after - move.before, deviation=move.deviation),
    )
    return Change(player, game.date, game, previous, move.after, reason)


def _walk(refit: Refit, games: Sequence[tuple[int, Told]]) -> list[Move]:
    """Every game of one career, each with its row in the log."""
    model, days = refit.model, refit.days
    standing = StrengthStanding(games[0][1].start)
    moves, shifts = [], []
    for row, (player, _, _, game, _) in games:
        own, other, side = days.white[row], days.black[row], 1
        if player != game.white:
            own, other, side = other, own, -1
        standing.variance = live.variance_on(model, standing, day := game.date.toordinal())
        standing.last_day = day
        lead, doubt = side * float(refit.lead[row]), float(refit.variance[other])
        rating, opponent, fitted = float(refit.rating[own]), float(refit.rating[other]), float(refit.own[own])
        expected = live.expected_score(lead - fitted + standing.own, standing.variance + doubt)
        surprise = _score(player, game) - expected
        shift, standing.variance = live.learn(model, surprise, expected, standing.variance, doubt)
        standing.own += shift
        shifts.append(shift)
        shared, advantage = rating - POINTS * fitted, POINTS * lead - (rating - opponent)
        moves.append(Move(shared, shared, opponent, advantage, expected, POINTS * math.sqrt(standing.variance)))
    so_far = 0.0
    for index, shift in enumerate(_adding_up_to(fitted, shifts)):
        shared = moves[index].before
        moves[index] = moves[index]._replace(before=shared + POINTS * so_far, after=shared + POINTS * (so_far + shift))
        so_far += shift
    moves[-1] = moves[-1]._replace(deviation=POINTS * math.sqrt(refit.variance[own]))
    return moves


def _adding_up_to(total: float, shifts: list[float]) -> list[float]:
    """Gains are multiplied by one factor and losses divided by it."""
    gains, losses = sum(max(shift, 0) for shift in shifts), sum(max(-shift, 0) for shift in shifts)
    root = math.sqrt(total**2 + 4 * gains * losses)
    up, down = (root + total) / 2, (root - total) / 2
    scaled = [shift * up / gains if shift > 0 else shift * down / losses if shift < 0 else 0 for shift in shifts]
    # Only draws, whose sign the walk may have had wrong, can leave anything over.
    scaled[-1] += total - sum(scaled)
    return scaled


def _score(player: PlayerId, game: Game) -> float:
    return WHITE_SCORE[game.result] if player == game.white else 1 - WHITE_SCORE[game.result]
