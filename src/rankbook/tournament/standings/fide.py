"""FIDE's tie-breaks, through gacrux."""

from collections.abc import Collection, Mapping, Sequence

from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason
from rankbook.tournament import fide
from rankbook.tournament.scores import game_points, wins
from rankbook.tournament.standings.criteria import POINTS, Criterion, is_round_robin
from rankbook.tournament.standings.table import Values
from rankbook.tournament.systems.dutch import start_order
from rankbook.tournament.tournament import Tournament

STAND_IN_RATING = 1000
_BY_RATING = frozenset({"ARO", "TPR", "PTP", "APRO", "APPO", "RTNG"})


def fide_values(
    tournament: Tournament, after: int, criteria: Sequence[Criterion], players: Collection[PlayerId]
) -> Values:
    """For one section, which FIDE takes as a tournament of its own."""
    points = wins(tournament, after)
    values: Values = {player: {POINTS.code: points[player]} for player in players}
    if tiebreaks := [criterion for criterion in criteria if criterion != POINTS]:
        linked = tournament.linked(players)
        field = [player for player in start_order(tournament) if player in linked]
        codes = [_completed(criterion, tournament, field) for criterion in tiebreaks]
        last = max((r for player in field for r, game in tournament.cards[player].items() if r <= after), default=0)
        no_rounds_missed = is_round_robin(tournament) or not tournament.has_rounds
        found = fide.tiebreaks(tournament, last, field, codes, round_robin=no_rounds_missed)
        for player in players:
            values[player].update(zip((criterion.code for criterion in tiebreaks), found[player], strict=True))
            if not tournament.has_rounds:
                sums = (criterion for criterion in tiebreaks if criterion.name in ("BH", "SB"))
                values[player].update({it.code: _over_games(tournament, player, it, points) for it in sums})
    return values


def _over_games(
    tournament: Tournament, player: PlayerId, criterion: Criterion, points: Mapping[PlayerId, float]
) -> float:
    """Buchholz or Sonneborn-Berger without rounds, where gacrux would cut a gap in place of the weakest opponent."""
    games = (game for game in tournament.cards[player].values() if game.black != NOBODY)
    met = sorted((points[game.opponent(player)], game_points(game, player, tournament.setup.scoring)) for game in games)
    high = int(criterion.modifier("M") or 0)
    counted = met[int(criterion.modifier("C") or high) : max(len(met) - high, 0)]
    return sum(score * (own if criterion.name == "SB" else 1) for score, own in counted)


def fide_notes(tournament: Tournament, criteria: Sequence[Criterion]) -> list[Reason]:
    notes = []
    unrated = sum(not entry.rating for entry in tournament.entries.values())
    if unrated and (codes := tuple(c.code for c in criteria if c.name in _BY_RATING and not c.modifier("U"))):
        notes.append(Reason("standings.stand_in_rating", count=unrated, codes=codes, rating=STAND_IN_RATING))
    by_colour = tuple(criterion.code for criterion in criteria if criterion.name in ("BPG", "BWG"))
    if by_colour and any(game.was_played and not game.colours_known for game in tournament.games):
        notes.append(Reason("standings.colours_unknown", codes=by_colour))
    return notes


def _completed(criterion: Criterion, tournament: Tournament, field: Sequence[PlayerId]) -> str:
    """The code with all that gacrux would otherwise guess."""
    code = criterion.code if criterion.modifier("V") else f"{criterion.code}/V{criterion.edition}"
    if criterion.name in _BY_RATING and not criterion.modifier("U"):
        return f"{code}/U{STAND_IN_RATING}"
    if criterion.name == "KS" and not criterion.modifier("L") and is_round_robin(tournament):
        # gacrux takes half of the rounds, but a grid without rounds is read as more rounds than anybody played.
        most = max(sum(game.black != NOBODY for game in tournament.cards[player].values()) for player in field)
        return f"{code}/L0/L+{most * tournament.setup.scoring.win / 2:.2f}"
    return code
