"""A bare loop for the commonest game: rated, in a large event, and not the first of its day.

Only ratings move in the loop. What it takes for norms is filed afterwards, player by player, which is far kinder to
the processor's cache. A test holds all this equal to `Sca.play`.
"""

from array import array
from datetime import date
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from rankbook.model.games import UNDATED, WHITE_SCORE, Games
from rankbook.model.numbers import round_half_away
from rankbook.rules.elo import expected_score
from rankbook.rules.sca.performance import NormAttempt

if TYPE_CHECKING:
    from rankbook.rules.sca.engine import Sca


def play_in_bulk(system: "Sca", games: Games) -> None:
    """Every other game goes through `play`."""
    settings, states, k_at = system.settings, system.states, system.k
    scale, floor, restart_at = settings.scale, settings.established.floor, settings.established.restart_at
    by_highest, trial_games = settings.established.k_follows == "highest", settings.newcomers.games
    all_terms = games.distinct(
        ("result", "kind", "time_control", "event"), lambda g: system.terms(g.result, g.kind, g.time_control, g.event)
    )
    faced, others, today = array("q"), [], None
    rows = zip(*map(games.column, ("white", "black", "date")), all_terms, strict=True)
    for row, (white_id, black_id, day, terms) in enumerate(rows):
        white, black = states.get(white_id), states.get(black_id)
        # Terms that are not rated never have `large_field` set.
        if white is None or black is None or today is None or day != today.day or not terms.large_field:
            system.play(games[row])
            others.append(row)
            today = system.period
            continue
        terms.games += 1
        surplus = terms.score - expected_score(white.rating, black.rating, scale)
        as_white = white_id, white, black.rating, terms.score, surplus
        for player, own, opponent, score, gain in (
            as_white,
            (black_id, black, white.rating, 1.0 - terms.score, -surplus),
        ):
            faced.append(opponent)
            highest = own.highest
            if highest is None:
                own.trial.opponents.append(opponent)
                own.trial.score += score
                if len(own.trial.opponents) >= trial_games:
                    today.due[player] = games[row]
                continue
            after = own.rating = own.rating + round_half_away(k_at(highest if by_highest else own.rating) * gain)
            if after < floor:
                own.rating, own.highest = restart_at, None
            elif after > highest:
                own.highest = after
    if faced:
        _file(system, games, others, faced)


def _file(system: "Sca", games: Games, others: list[int], faced: "array[int]") -> None:
    """Adds the loop's games to each player's attempts. `faced` has White's opponent, then Black's, for each game."""

    def column(cells: object, kind: type) -> np.ndarray:
        return np.delete(np.fromiter(cells, kind, len(games)), others)  # type: ignore[call-overload]

    players = np.column_stack([column(games.column(side), np.int64) for side in ("white", "black")]).ravel()
    events = column(games.column("event"), np.int64)
    days = column(map(cache(date.toordinal), games.column("date")), np.int32)
    points = column((WHITE_SCORE.get(result, 0) for result in games.column("result")), np.float32)
    keys = players * (events.max() + 1) + events.repeat(2)
    seats = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[seats], prepend=-1))
    ends = np.append(starts[1:], len(seats))
    scores = np.add.reduceat(np.column_stack((points, 1 - points)).ravel()[seats], starts)
    opponents, last = np.frombuffer(faced, np.int64)[seats], seats[ends - 1]
    groups = (players[last], events[last // 2], days[last // 2], scores, starts, ends)
    for player, event, day, score, start, end in zip(*(group.tolist() for group in groups), strict=True):
        own = system.states[player]
        attempt = own.attempts.setdefault(event, NormAttempt())
        attempt.opponents += opponents[start:end].tolist()
        attempt.score += score
        attempt.large_field, attempt.last_day = True, max(attempt.last_day, date.fromordinal(day))
        own.games += end - start
        own.last_played = max(own.last_played or UNDATED, attempt.last_day)
