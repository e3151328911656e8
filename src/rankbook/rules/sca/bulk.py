"""A bare loop for the commonest game: rated, and not the first of its day. A test holds it equal to `Sca.play`."""

from typing import TYPE_CHECKING

from rankbook.model.games import Games
from rankbook.model.numbers import round_half_away
from rankbook.rules.elo import expected_score
from rankbook.rules.sca.titles import Attempt

if TYPE_CHECKING:
    from rankbook.rules.sca.engine import Sca


def play_in_bulk(system: "Sca", games: Games) -> None:
    """Every other game goes through `play`, and so does one that completes a new student's trial."""
    settings, standings, k_at, open_day = system.settings, system.standings, system.k, None
    scale, floor, restart_at = settings.scale, settings.established.floor, settings.established.restart_at
    by_highest, last_trial = settings.established.k_follows == "highest", settings.newcomers.games - 1
    all_terms = games.distinct(
        ("result", "kind", "time_control", "event"), lambda g: system.terms(g.result, g.kind, g.time_control, g.event)
    )
    rows = zip(*map(games.column, ("white", "black", "date", "event")), all_terms, strict=True)
    for row, (white_id, black_id, day, event, terms) in enumerate(rows):
        white, black = standings.get(white_id), standings.get(black_id)
        if (
            white is None
            or black is None
            or day != open_day
            or not terms.large_field  # never set for games that are not rated
            or (white.highest is None and len(white.trial.opponents) >= last_trial)
            or (black.highest is None and len(black.trial.opponents) >= last_trial)
        ):
            system.play(games[row])
            open_day = day
            continue
        terms.games += 1
        surplus = terms.score - expected_score(white.rating, black.rating, scale)
        sides = (white, black.rating, terms.score, surplus), (black, white.rating, 1.0 - terms.score, -surplus)
        for own, opponent, score, surplus in sides:
            attempt = own.attempts.get(event) or own.attempts.setdefault(event, Attempt())
            attempt.opponents.append(opponent)
            attempt.score += score
            attempt.large_field = True
            own.last_played = attempt.last_day = day
            own.games += 1
            highest = own.highest
            if highest is None:
                own.trial.opponents.append(opponent)
                own.trial.score += score
                continue
            after = own.rating = own.rating + round_half_away(k_at(highest if by_highest else own.rating) * surplus)
            if after < floor:
                own.rating, own.highest = restart_at, None
            elif after > highest:
                own.highest = after
