"""What each player has scored. `after` is the last round counted, by default the last that has a pairing."""

import math

from rankbook.model.events import Scoring, Sport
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
        return 0
    if game.result is Result.ABSENT:
        return scoring.absence
    if game.result is Result.BYE and not game.requested:
        return scoring.bye
    lost = min(scoring.loss, scoring.absence) if game.result in FORFEITS else scoring.loss
    return {1: scoring.win, 0.5: scoring.draw, 0: lost}[game.points(player)]


def round_points(tournament: Tournament, player: PlayerId, round: int) -> float:
    """A player who was neither paired nor marked absent gets nothing."""
    scoring = tournament.setup.scoring
    if game := tournament.cards[player].get(round):
        return game_points(game, player, scoring)
    return scoring.absence if round in tournament.entries[player].absent else 0


def wins(tournament: Tournament, after: int | None = None) -> dict[PlayerId, float]:
    """The score of a Swiss, a round robin or rank groups: NBW in Go, and the points in chess."""
    rounds, scoring = _rounds(tournament, after), tournament.setup.scoring
    if tournament.sport is Sport.CHESS:
        return {p: round(sum(round_points(tournament, p, r) for r in rounds), 6) for p in tournament.entrants}
    return {p: _go_points(tournament, p, rounds, scoring.bye, scoring.absence) for p in tournament.entrants}


def mcmahon_scores(tournament: Tournament, after: int | None = None) -> dict[PlayerId, float]:
    """MMS: the start score, the points from games, and the points from byes and absences."""
    rounds, scoring = _rounds(tournament, after), tournament.setup.scoring
    scores = {
        p: start_score(tournament, p) + _go_points(tournament, p, rounds, scoring.mcmahon_bye, scoring.mcmahon_absence)
        for p in tournament.entrants
    }
    if scoring.round_whole_score and scoring.round_down:
        return {player: math.floor(score) for player, score in scores.items()}
    return scores


def _rounds(tournament: Tournament, after: int | None) -> range:
    return range(1, 1 + (tournament.last_round if after is None else after))


def _go_points(tournament: Tournament, player: PlayerId, rounds: range, bye: float, absence: float) -> float:
    scoring, card, absent = tournament.setup.scoring, tournament.cards[player], tournament.entries[player].absent
    worth = {Result.BYE: bye, Result.HALF_BYE: scoring.draw, Result.ABSENT: absence}
    earned = free = 0.0
    for number in rounds:
        game = card.get(number)
        if game is None:
            free += absence * (number in absent or scoring.round_whole_score)
        elif game.result in UNPAIRED:
            free += worth[game.result]
        else:
            earned += game_points(game, player, scoring)
    free = round(free, 6)
    return earned + (math.floor(free) if scoring.round_down and not scoring.round_whole_score else free)
