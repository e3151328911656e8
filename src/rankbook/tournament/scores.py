"""What each player has scored. `after` is the last round counted, by default the last that has a pairing."""

import math
from collections.abc import Sequence

from rankbook.model.events import Acceleration, Competitor, Scoring, Sport
from rankbook.model.games import FORFEITS, UNPAIRED, Game, Result
from rankbook.model.players import PlayerId
from rankbook.tournament.tournament import Tournament


def start_score(tournament: Tournament, player: PlayerId) -> int:
    """The McMahon score before round 1. A player without a rank starts at the floor."""
    scoring, entry = tournament.setup.scoring, tournament.entries[player]
    level = (entry.rank or scoring.floor or scoring.zero).level
    if scoring.floor:
        level = max(level, scoring.floor.level)
    if scoring.bar:
        level = min(level, scoring.bar.level)
    return level - scoring.zero.level + entry.correction


def game_points(game: Game, player: PlayerId, scoring: Scoring) -> float:
    """What a game, bye or absence is worth. As in TRF, a forfeit lost earns no more than an absence."""
    if game.result is Result.UNFINISHED:
        return scoring.unfinished
    if game.result is Result.ABSENT:
        return scoring.absence
    if game.result is Result.BYE and not game.requested:
        return scoring.bye
    lost = min(scoring.loss, scoring.absence) if game.result in FORFEITS else scoring.loss
    return {1: scoring.win, 0.5: scoring.draw, 0: lost}[game.points(player)]


def round_points(tournament: Tournament, player: PlayerId, round: int, *, mcmahon: bool = False) -> float:
    """Before any rounding. A player who was neither paired nor marked absent gets nothing, except in Pairgoth."""
    scoring, game = tournament.setup.scoring, tournament.cards[player].get(round)
    absence = scoring.mcmahon_absence if mcmahon else scoring.absence
    if game is None:
        return absence if round in tournament.entries[player].absent or scoring.round_whole_score else 0
    if game.result is Result.ABSENT:
        return absence
    return scoring.mcmahon_bye if mcmahon and game.result is Result.BYE else game_points(game, player, scoring)


def wins(tournament: Tournament, after: int | None = None) -> dict[PlayerId, float]:
    """The score of a Swiss, a round robin or rank groups: NBW in Go, and the points in chess."""
    rounds = _rounds(tournament, after)
    if tournament.sport is Sport.CHESS:
        return {p: round(sum(round_points(tournament, p, r) for r in rounds), 6) for p in tournament.entrants}
    return {p: _go_points(tournament, p, rounds, mcmahon=False) for p in tournament.entrants}


def mcmahon_scores(tournament: Tournament, after: int | None = None) -> dict[PlayerId, float]:
    """MMS: the start score, the points from games, and the points from byes and absences."""
    rounds, scoring = _rounds(tournament, after), tournament.setup.scoring
    scores = {
        p: start_score(tournament, p) + _go_points(tournament, p, rounds, mcmahon=True) for p in tournament.entrants
    }
    if scoring.round_whole_score and scoring.round_down:
        return {player: math.floor(score) for player, score in scores.items()}
    return scores


def baku(order: Sequence[Competitor], rounds: int, win: float) -> tuple[Acceleration, ...]:
    """FIDE C.04.7: for half the rounds the upper half gets a win's points, halved midway. Halves round up."""
    upper = frozenset(order[: 2 * math.ceil(len(order) / 4)])
    last = math.ceil(rounds / 2)
    middle = math.ceil(last / 2)
    steps = (Acceleration(upper, win, 1, middle), Acceleration(upper, win / 2, middle + 1, last))
    return tuple(step for step in steps if step.first_round <= step.last_round)


def _rounds(tournament: Tournament, after: int | None) -> range:
    return range(1, 1 + (tournament.last_round if after is None else after))


def _go_points(tournament: Tournament, player: PlayerId, rounds: range, *, mcmahon: bool) -> float:
    scoring, card = tournament.setup.scoring, tournament.cards[player]
    earned = free = 0.0
    for number in rounds:
        points = round_points(tournament, player, number, mcmahon=mcmahon)
        if number in card and card[number].result not in UNPAIRED:
            earned += points
        else:
            free += points
    free = round(free, 6)
    return earned + (math.floor(free) if scoring.round_down and not scoring.round_whole_score else free)
